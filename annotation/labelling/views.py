from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.labelling import history
from annotation.labelling.actions import MAX_NOTE_LENGTH, save_label
from annotation.labelling.queue import FETCHED_AHEAD, work_of
from annotation.models import Choice, Member, Role
from annotation.pages import go_back, page, refusal_as_message, slice_of
from annotation.posts.explanation import explanations_for
from annotation.studies.actions import guidelines_of

HISTORY_PAGE_SIZE = 20


@ensure_csrf_cookie
@study_page(Role.EXPERT)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    return page(
        request,
        member,
        "labelling/label.html",
        work=work_of(member, FETCHED_AHEAD),
        guidelines=guidelines_of(member.study),
        max_note_length=MAX_NOTE_LENGTH,
    )


@study_page(Role.EXPERT)
def own_labels(request: HttpRequest, member: Member) -> HttpResponse:
    show = request.GET.get("show", "")
    show = show if show in history.FILTERS else ""
    labels = slice_of(request, history.own_labels(member, show), HISTORY_PAGE_SIZE)
    explanations = explanations_for(
        member, [label.post for label in labels.rows if label.value != Choice.SKIP]
    )
    entries = [(label, explanations.get(label.post_id)) for label in labels.rows]
    return page(
        request,
        member,
        "labelling/history.html",
        labels=labels,
        entries=entries,
        filters=history.FILTERS,
        show=show,
    )


@require_POST
@study_page(Role.EXPERT)
def change_label(request: HttpRequest, member: Member, label_id: int) -> HttpResponse:
    old = get_object_or_404(member.labels, id=label_id)
    value = request.POST.get("value", "")
    with refusal_as_message(request):
        save_label(
            expert=member,
            post_id=old.post_id,
            value=value,
            key=uuid4(),
            replaces=old.key,
            note=old.note,
            marks=old.marks,
        )
        messages.success(request, f"Your label is now {value}.")
    return go_back(request, member)
