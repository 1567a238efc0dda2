from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.batches import actions
from annotation.batches.choosing import available_count
from annotation.batches.forms import PLAN_DEFAULTS, DueDateForm, PlanForm, ReassignForm
from annotation.batches.plan import Plan, preview
from annotation.batches.progress import batches_with_progress
from annotation.models import Member, Role
from annotation.pages import page, refusal_on, slice_of, submitted
from annotation.people.members import experts_of
from annotation.words import counted

USUAL_ROUND = 20_000


@study_page(Role.ADMIN)
def batch_list(request: HttpRequest, member: Member) -> HttpResponse:
    batches = slice_of(request, batches_with_progress(member.study))
    return page(request, member, "batches/list.html", batches=batches, today=timezone.localdate())


@study_page(Role.ADMIN)
def new_batches(request: HttpRequest, member: Member) -> HttpResponse:
    """The form previews itself at every change, and makes batches only when its button is pressed."""
    study = member.study
    available, experts = available_count(study), experts_of(study)
    if not (available and experts):
        return page(request, member, "batches/not_ready.html", available=available, experts=experts)
    defaults = PLAN_DEFAULTS | {
        "experts": [expert.id for expert in experts],
        "posts": min(available, USUAL_ROUND),
    }
    form = PlanForm(submitted(request) or defaults, study)
    shares = None
    if form.is_valid():
        plan = Plan(**form.cleaned_data)
        with refusal_on(form):
            if "create" in request.POST:
                batches = actions.create_batches(by=member, plan=plan)
                made = f"{len(batches)} batch{pluralize(batches, 'es')}"
                messages.success(request, f"Made {made}. Your experts can start labelling.")
                return redirect("batches", study.id)
            shares = preview(plan, available)
    return page(request, member, "batches/new.html", form=form, shares=shares, available=available)


@study_page(Role.ADMIN)
def batch_detail(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    batch = get_object_or_404(batches_with_progress(member.study), number=number)
    due_form = DueDateForm(request.POST if "due" in request.POST else None, initial={"due": batch.due})
    reassign_form = ReassignForm(request.POST if "expert" in request.POST else None, batch)
    if due_form.is_valid():
        actions.set_due_date(batch=batch, by=member, **due_form.cleaned_data)
        return redirect("batches", member.study_id)
    if reassign_form.is_valid():
        with refusal_on(reassign_form):
            moved = actions.reassign(batch=batch, by=member, **reassign_form.cleaned_data)
            posts = counted(moved.assignments.count(), "more post")
            messages.success(request, f"{moved.expert} now has {posts}, as batch {moved.number}.")
            if batch.assignments.filter(state=actions.PENDING).exists():
                messages.warning(
                    request, f"{moved.expert} already had the others. Give them to someone else."
                )
                return redirect("batch", member.study_id, number)
            return redirect("batches", member.study_id)
    return page(
        request, member, "batches/detail.html", batch=batch, due_form=due_form, reassign_form=reassign_form
    )


@require_POST
@study_page(Role.ADMIN)
def take_back(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    batches = member.study.batches.filter(number=number) if number else member.study.batches.all()
    count = actions.take_back(batches=batches, by=member)
    messages.success(request, f"Took back {counted(count, 'unfinished post')}, for use in new batches.")
    return redirect("batches", member.study_id)
