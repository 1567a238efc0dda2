"""Changing a study's codebook. Each change publishes a new version of the guidelines."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction

from annotation.bulk import chunks, let_others_write
from annotation.codebook.book import Codebook
from annotation.codebook.definition import Definition, as_definition, revised
from annotation.codebook.stored import codebook_of, dumped
from annotation.errors import Conflict, Refused
from annotation.jobs import queue, runner
from annotation.models import Decision, Job, Label, Member, Post, Study
from annotation.posts.state import refresh_states
from annotation.studies.actions import guidelines_of, lock_study, publish_guidelines

SETTLING_JOB = "settle-answers"
SETTLED_AT_ONCE = 500


def set_codebook(
    *, study: Study, by: Member | None, definition: Any, based_on: int | None = None
) -> Codebook:
    """`based_on` is the version that the writer saw. It need only have had the same codebook as today's."""
    return change(study, by, lambda old: definition, based_on)


def add_questions(*, study: Study, by: Member | None, questions: Sequence[Definition]) -> Codebook:
    return change(study, by, lambda old: {"questions": [*as_definition(old)["questions"], *questions]}, None)


@transaction.atomic
def change(
    study: Study, by: Member | None, define: Callable[[Codebook], Any], based_on: int | None
) -> Codebook:
    locked = lock_study(study)
    old = codebook_of(locked)
    if based_on is not None and codebook_of(locked, based_on) != old:
        raise Conflict("Someone else has changed the codebook since you opened it. Look at it again first.")
    new = revised(old, define(old))
    if new == old:
        return old
    check_kinds(locked, old, new)
    publish_guidelines(locked, by, guidelines_of(locked).text, dumped(new), "with a changed codebook")
    study.guidelines_version = locked.guidelines_version
    if not settling_rules(old) <= settling_rules(new):
        queue.enqueue(
            study=locked, kind=SETTLING_JOB, title="Applying the codebook to earlier answers", by=by
        )
    return new


def check_kinds(study: Study, old: Codebook, new: Codebook) -> None:
    kinds = {question.id: question.kind for question in old.questions}
    for question in new.questions:
        if kinds.get(question.id, question.kind) != question.kind and any(
            question.key in answers for _, answers in answered_posts(study)
        ):
            raise Refused(
                f"“{question.name}” already has answers, so its kind cannot change. "
                "Retire it, and add a question with another name."
            )


def answered_posts(study: Study) -> Any:
    """Rows of post and answers."""
    labels, decisions = (table.objects.filter(study=study).exclude(answers={}) for table in (Label, Decision))
    return labels.values_list("post", "answers").union(decisions.values_list("post", "answers"), all=True)


def settling_rules(codebook: Codebook) -> set[tuple[Any, ...]]:
    """All that `Codebook.settle` depends on. Wording and further options change no post's state."""
    return {
        (
            asked.id,
            asked.when,
            asked.disputes,
            asked.retired,
            *((one.id, one.merged) for one in asked.options if one.merged),
        )
        for asked in codebook.questions
    }


def settle_answers(job: Job) -> dict[str, Any]:
    post_ids = sorted({post_id for post_id, _ in answered_posts(job.study)})
    for done, chunk in enumerate(chunks(post_ids, SETTLED_AT_ONCE)):
        with transaction.atomic():
            runner.report(job, f"Looked at {done * SETTLED_AT_ONCE:,} of {len(post_ids):,} posts")
            refresh_states(
                list(Post.objects.filter(id__in=chunk).order_by("id").select_for_update(no_key=True))
            )
        let_others_write()
    return {"summary": "Earlier answers now follow the changed codebook."}
