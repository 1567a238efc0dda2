from typing import Any

from django.contrib import messages
from django.db.models import F, QuerySet
from django.db.models.lookups import Exact
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.batches import actions
from annotation.batches.forms import (
    DealingForm,
    DueDateForm,
    PlanForm,
    QuestionForm,
    ReassignForm,
    dealing_defaults,
)
from annotation.batches.plan import preview
from annotation.batches.progress import batches_with_progress, rounds_with_progress
from annotation.batches.questions import create_question_batches, unanswered
from annotation.codebook.stored import codebook_of
from annotation.models import Assignment, Batch, Label, Member, Role
from annotation.pages import page, refusal_on, slice_of, submitted
from annotation.people.members import experts_of
from annotation.posts.blindness import posts_open_to
from annotation.posts.filter_forms import FilterForm
from annotation.posts.filters import PostFilter
from annotation.words import counted

USUAL_ROUND = 20_000


@study_page(Role.ADMIN)
def batch_list(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    rounds = [
        (entry, PostFilter.from_options(entry.post_filter).describe(study))
        for entry in rounds_with_progress(study)
    ]
    batches = slice_of(request, batches_with_progress(study))
    questions = {question.id: question.name for question in codebook_of(study).questions}
    for batch in batches.rows:
        batch.question = questions.get(batch.question_id)
    return page(
        request,
        member,
        "batches/list.html",
        rounds=rounds,
        questions=questions,
        batches=batches,
        today=timezone.localdate(),
    )


@study_page(Role.ADMIN)
def new_batches(request: HttpRequest, member: Member) -> HttpResponse:
    """The form previews itself at every change, and makes batches only when its button is pressed."""
    from annotation.batches.census import Census
    from annotation.batches.choosing import check_strategy, stock_of

    study, data = member.study, submitted(request)
    filter_form = FilterForm(data or request.GET, study)
    post_filter = filter_form.post_filter if filter_form.is_valid() else PostFilter()
    stock = None
    if data is None:
        experts = experts_of(study)
        stock = stock_of(Census(study), post_filter, experts)
        if not (experts and (stock.size or post_filter)):
            return page(request, member, "batches/not_ready.html", available=stock.size, experts=experts)
        data = dealing_defaults(study) | {"posts": min(stock.size or 1, USUAL_ROUND)}
    form = PlanForm(data, study)
    shown = {}
    if form.is_valid() and filter_form.is_valid():
        plan = form.plan(post_filter=post_filter)
        with refusal_on(form):
            if asks_to_create(request, member, form):
                return made_message(request, actions.create_batches(by=member, plan=plan))
            check_strategy(study, plan)
            stock = stock or stock_of(Census(study), post_filter, plan.experts)
            stock.require_posts()
            shown = {"stock": stock, "shares": preview(plan, stock.size)}
    return page(request, member, "batches/new.html", form=form, filter_form=filter_form, **shown)


@study_page(Role.ADMIN)
def question_batches(request: HttpRequest, member: Member) -> HttpResponse:
    study, data = member.study, submitted(request)
    questions, experts = codebook_of(study).in_use, experts_of(study)
    if not experts:
        return page(request, member, "batches/not_ready.html", available=True, experts=experts)
    if not questions:
        messages.warning(request, "Add a question first.")
        return redirect("codebook", study.id)
    filter_form = FilterForm(data or request.GET, study)
    first = {
        "question": request.GET.get("question", questions[-1].name),
        "posts": USUAL_ROUND,
        "batches_each": 1,
    }
    form = QuestionForm(data or dealing_defaults(study) | first, study)
    shown: dict[str, Any] = {"last_batch": actions.last_batch_number(study)}
    if form.is_valid() and filter_form.is_valid():
        question, plan = form.cleaned_data["question"], form.plan(post_filter=filter_form.post_filter)
        with refusal_on(form):
            if asks_to_create(request, member, form):
                return made_message(request, create_question_batches(by=member, question=question, plan=plan))
            available = len(unanswered(study, question, plan))
            shown |= {"available": available, "shares": preview(plan, available)}
    return page(request, member, "batches/question.html", form=form, filter_form=filter_form, **shown)


def asks_to_create(request: HttpRequest, member: Member, form: DealingForm) -> bool:
    """A preview never does, whichever button has the focus."""
    if "create" not in request.POST or "HX-Request" in request.headers:
        return False
    if (number := form.cleaned_data.get("after_round")) is not None:
        actions.require_latest_round(member.study, number)
    if (number := form.cleaned_data.get("after_batch")) is not None:
        actions.require_latest_batch(member.study, number)
    return True


def made_message(request: HttpRequest, batches: list[Batch]) -> HttpResponse:
    made = f"{len(batches)} batch{pluralize(batches, 'es')}"
    messages.success(request, f"Made {made}. Your experts can start labelling.")
    return redirect("batches", batches[0].study_id)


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
    forms = {"due_form": due_form, "reassign_form": reassign_form}
    return page(
        request,
        member,
        "batches/detail.html",
        batch=batch,
        skips=slice_of(request, skips_of(batch, member)),
        **forms,
    )


def skips_of(batch: Batch, member: Member) -> QuerySet[Label]:
    """Those with a note first. A note may give an opinion, so it shows only where the member may see one."""
    skipped = batch.assignments.filter(state=Assignment.State.SKIPPED).values("post")
    posts = posts_open_to(member).filter(id__in=skipped, erased=False)
    skips = Label.objects.current(member.study).filter(rater=batch.expert_id, post__in=posts)
    return skips.select_related("post").order_by(Exact(F("note"), ""), "id")


@require_POST
@study_page(Role.ADMIN)
def take_back(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    batches = member.study.batches.filter(number=number) if number else member.study.batches.all()
    return freed_message(request, member, actions.take_back(batches=batches, by=member))


@require_POST
@study_page(Role.ADMIN)
def take_back_sample(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    entry = get_object_or_404(member.study.rounds, number=number)
    return freed_message(request, member, actions.take_back_sample(entry=entry, by=member))


def freed_message(request: HttpRequest, member: Member, freed: int) -> HttpResponse:
    messages.success(
        request, f"Took back the unfinished work. That freed {counted(freed, 'post')} for a later round."
    )
    return redirect("batches", member.study_id)
