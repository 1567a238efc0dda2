import csv
import io
from contextlib import suppress
from random import Random
from typing import Any
from uuid import uuid4

import click
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.codebook.actions import add_questions
from annotation.errors import Refused
from annotation.findings.asking import Aim
from annotation.findings.measuring import create_measuring_round
from annotation.importing.actions import start_import, upload_file
from annotation.importing.options import Options
from annotation.labelling.actions import save_label
from annotation.models import Batch, Choice, Member, Study, Verdict
from annotation.people.members import active_members, add_member, experts_of
from annotation.review.actions import USUAL_REASONS, decide
from annotation.review.queues import posts_to_review
from annotation.studies.actions import create_study, guidelines_of, revise_guidelines
from modeling.site.training import request_training
from xenoweb.commands import finish
from xenoweb.demo.accounts import ACCOUNTS, new_password
from xenoweb.demo.story import QUESTIONS, STORY, answers_for, read_posts

NAME = "Demo (model-written)"
NOTICE = "**This is a demo. A language model wrote its posts, and its first labels are simulated.**"
FIRST_ROUND, MEASURING_ROUND, MEASURING_DONE = 190, 120, 0.4
GUESS_RATE = 0.06


def set_up_demo() -> str:
    """Add what the demo study lacks. Returns its accounts, with new passwords, ready to print."""
    # Not by its name, which anyone may change.
    with_notice = Study.objects.filter(guidelines__version=2, guidelines__text__startswith=NOTICE)
    demos = with_notice.filter(members__user__username="demo-admin").exclude(jobs__kind=Study.DELETION_JOB)
    study = demos.first() or found_study()
    if not study.post_count:
        click.echo("Adding the demo study…", err=True)
        rows = [["id", "text", "date", "place"]]
        rows += [[post[name] for name in rows[0]] for post in read_posts().values()]
        file = io.StringIO()
        csv.writer(file).writerows(rows)
        content = file.getvalue().encode()
        upload = upload_file(study=study, stream=io.BytesIO(content), name="posts.csv", size=len(content))
        finish(start_import(upload=upload, options=Options(), by=None))
        study.refresh_from_db()
    if not study.batches.exists():
        simulate_first_round(study)
    if not study.model_version:
        try:
            finish(request_training(study=study, by=None))
        except Refused as refusal:
            click.echo(f"The demo has no model yet. {refusal}", err=True)
        study.refresh_from_db()
    if study.rounds.count() == 1:
        # The demo of release 0.1.0 has handed out every post.
        with suppress(Refused):
            simulate_measuring_round(study)

    accounts = active_members(study).filter(user__username__in=ACCOUNTS).order_by("id")
    lines = [f"  {member.user.username:<15}{new_password(member.user)}" for member in accounts if member.user]
    return "\n".join(["Sign in to the demo with one of these user names and passwords:", *lines])


@transaction.atomic
def found_study() -> Study:
    # A demo that was deleted leaves its accounts behind, in no study.
    in_use = Q(is_superuser=True) | Q(memberships__in=Member.objects.filter(removed_at=None))
    if taken := User.objects.filter(in_use, username__in=ACCOUNTS).first():
        raise Refused(f"The demo needs the user name {taken.username}, which is taken. Start without --demo.")
    study = create_study(name=NAME)
    for username, (name, roles, group) in ACCOUNTS.items():
        user, _ = User.objects.get_or_create(username=username, defaults={"first_name": name})
        add_member(study=study, user=user, roles=roles, group=group)
    revise_guidelines(
        by=account(study, "demo-admin"), text=f"{NOTICE} {STORY}\n\n{guidelines_of(study).text}", based_on=1
    )
    add_questions(study=study, by=account(study, "demo-admin"), questions=QUESTIONS)
    study.refresh_from_db()
    return study


@transaction.atomic
def simulate_first_round(study: Study) -> None:
    """Some disputes and second passes are left, so that a reviewer finds something to do."""
    plan = Plan(experts=list(experts_of(study)), posts=FIRST_ROUND, batches_each=1, shared_percent=40)
    simulate_labels(create_batches(by=account(study, "demo-admin"), plan=plan, seed=0), share=1)
    reviewer, intended = account(study, "demo-reviewer"), read_posts()
    for queue in ("second-pass", "disputes"):
        waiting = list(posts_to_review(reviewer, queue))
        for post in waiting[: len(waiting) // 2]:
            value = intended[post.source_id or ""]["label"]
            usual = next(reason for reason, verdict in USUAL_REASONS.items() if verdict == value)
            verdict: dict[str, Any] = {"value": value, "answers": answers_for(post.text, value)}
            reason = "" if value == post.label else str(usual)
            decide(reviewer=reviewer, post_id=post.id, revision=post.revision, reason=reason, **verdict)


@transaction.atomic
def simulate_measuring_round(study: Study) -> None:
    """It is left unfinished, so that every expert finds something to do."""
    plan = Plan(experts=list(experts_of(study)), posts=MEASURING_ROUND, batches_each=1, shared_percent=20)
    aim = Aim(by="month", posts=MEASURING_ROUND)
    simulate_labels(
        create_measuring_round(by=account(study, "demo-admin"), aim=aim, plan=plan, seed=0), MEASURING_DONE
    )


def simulate_labels(batches: list[Batch], share: float) -> None:
    rng, intended = Random(0), read_posts()
    for batch in batches:
        work = list(batch.assignments.order_by("id").values_list("post", "post__source_id"))
        for post_id, source_id in work[: round(len(work) * share)]:
            post, guess = intended[source_id or ""], rng.choice([*Verdict.values, Choice.UNSURE.value])
            value = guess if rng.random() < GUESS_RATE else post["label"]
            details: dict[str, Any] = {
                "answers": answers_for(post["text"], value),
                "seconds": rng.uniform(3, 15),
            }
            save_label(expert=batch.expert, post_id=post_id, value=value, key=uuid4(), **details)


def account(study: Study, username: str) -> Member:
    return study.members.get(user__username=username)
