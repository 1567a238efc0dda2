"""Dealing out posts that have their label, for one question of the codebook alone."""

from random import Random

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.lookups import IsNull

from annotation.batches.actions import last_batch_number, number_and_fill, require_latest_batch
from annotation.batches.plan import Plan
from annotation.batches.progress import barred_from
from annotation.codebook.book import Question
from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Assignment, Batch, Label, Member, Post, Study
from annotation.posts.fields import FieldValue
from annotation.studies.actions import lock_study


def unanswered(study: Study, question: Question, plan: Plan) -> list[int]:
    """The settled posts that are asked the question, that nobody has answered it for, and that nobody has."""
    has_answer = IsNull(FieldValue(question.key, "answers"), False)
    answered = Label.objects.current(study).filter(has_answer, post=OuterRef("id"), gold=False)
    # Such a post is shown with its label, which an expert who has yet to label it must not see.
    in_hand = Q(state=Assignment.State.PENDING) | Q(state=Assignment.State.LABELLED, question=question.id)
    posts = (
        Post.objects.for_training(study)
        .filter(plan.post_filter.condition(study), Q(label=question.when) if question.when else Q())
        .filter(
            ~Q(has_answer),
            ~Exists(answered),
            ~Exists(Assignment.objects.filter(in_hand, post=OuterRef("id"))),
        )
    )
    before, experts = barred_from(study, question.id), {expert.id for expert in plan.experts}
    found = [post for post in posts.order_by("id").values_list("id", flat=True) if experts - before[post]]
    if not found:
        which = f"{question.when or 'labelled'} post{' that passes this filter' * bool(plan.post_filter)}"
        raise Refused(f"No {which} lacks an answer to “{question.name}” and is free for these experts.")
    return found


def create_question_batches(
    *, by: Member, question: Question, plan: Plan, seed: int | None = None
) -> list[Batch]:
    """They belong to no round. The posts are chosen at random, so the answered ones stand for the others."""
    study, rng = by.study, Random(seed)
    last_number = last_batch_number(study)
    free = unanswered(study, question, plan)
    hands = plan.arrange(rng.sample(free, min(plan.posts, len(free))), rng, barred_from(study, question.id))
    contents = [
        (
            Batch(study=study, expert=expert, due=plan.due),
            [(post, "") for post in rng.sample(posts, len(posts))],
        )
        for expert, batches in hands.items()
        for posts in batches
    ]
    with transaction.atomic():
        require_latest_batch(lock_study(study), last_number)
        numbers = number_and_fill(contents, question.id)
        log_action(study, by, f"Made {numbers}, for the question “{question.name}” alone")
    return [batch for batch, _ in contents]
