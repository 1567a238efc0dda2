from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.codebook.stored import codebook_of
from annotation.codebook.tags import answers_in_words
from annotation.labelling import history
from annotation.labelling.actions import MAX_NOTE_LENGTH, save_label
from annotation.labelling.queue import FETCHED_AHEAD, work_of
from annotation.models import Choice, Label, Member, Role
from annotation.pages import go_back, page, refusal_as_message, slice_of
from annotation.posts.blindness import note_seen
from annotation.posts.explanation import explanations_for
from annotation.studies.actions import guidelines_of
from annotation.studies.reading import unread_changes

HISTORY_PAGE_SIZE = 20


@ensure_csrf_cookie
@study_page(Role.EXPERT)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    if notice := unread_changes(request, member):
        return notice
    work = work_of(member, FETCHED_AHEAD)
    return page(
        request,
        member,
        "labelling/label.html",
        work=work | {"change": label_to_change(member, request.GET.get("change", ""))},
        guidelines=guidelines_of(member.study),
        max_note_length=MAX_NOTE_LENGTH,
    )


def label_to_change(member: Member, label_id: str) -> dict[str, Any] | None:
    """A post that the expert has labelled, for the top of the page."""
    if not (label_id.isdecimal() and len(label_id) < 16):
        return None
    old = Label.objects.current(member.study).filter(rater=member, id=label_id, post__erased=False).first()
    if old is None:
        return None
    draft = {"note": old.note, "marks": old.marks, "answers": codebook_of(member.study).by_name(old.answers)}
    return {
        "id": old.post_id,
        "text": old.post.text,
        "context": old.post.context,
        "replaces": old.key,
        "draft": draft,
    }


@study_page(Role.EXPERT)
def own_labels(request: HttpRequest, member: Member) -> HttpResponse:
    show = request.GET.get("show", "")
    show = show if show in history.FILTERS else ""
    labels = slice_of(request, history.own_labels(member, show), HISTORY_PAGE_SIZE)
    explanations = explanations_for(
        member, [label.post for label in labels.rows if label.value != Choice.SKIP]
    )
    note_seen(member, [label.post_id for label in labels.rows if label.decided])
    codebook = codebook_of(member.study)
    entries = [
        (label, explanations.get(label.post_id), answers_in_words(codebook, label.answers))
        for label in labels.rows
    ]
    return page(
        request,
        member,
        "labelling/history.html",
        labels=labels,
        entries=entries,
        filters=history.FILTERS,
        show=show,
        has_questions=bool(codebook.in_use),
    )


@require_POST
@study_page(Role.EXPERT)
def change_label(request: HttpRequest, member: Member, label_id: int) -> HttpResponse:
    """In a study with questions, the labelling page does this."""
    old = get_object_or_404(member.labels, id=label_id)
    with refusal_as_message(request):
        changed = save_label(
            expert=member,
            post_id=old.post_id,
            value=request.POST.get("value", ""),
            key=uuid4(),
            replaces=old.key,
            note=old.note,
            marks=old.marks,
        )
        messages.success(
            request, _("Your label is now %(label)s.") % {"label": changed.get_value_display().lower()}
        )
    return go_back(request, member)
