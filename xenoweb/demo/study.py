import csv
from pathlib import Path
from random import Random
from uuid import uuid4

import click
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.errors import Refused
from annotation.importing.actions import start_import, upload_file
from annotation.importing.options import NONE, Options
from annotation.labelling.actions import save_label
from annotation.models import Choice, Member, Study, Verdict
from annotation.people.members import active_members, add_member, experts_of
from annotation.review.actions import USUAL_REASONS, decide
from annotation.review.queues import posts_to_review
from annotation.studies.actions import create_study, guidelines_of, revise_guidelines
from modeling.site.training import request_training
from xenoweb.commands import finish
from xenoweb.demo.accounts import ACCOUNTS, new_password

NAME = "Demo (model-written)"
NOTICE = "**This is a demo. A language model wrote its posts, and its first labels are simulated.**"
POSTS = Path(__file__).with_name("posts.csv")
SHARE_LABELLED = 0.7
GUESS_RATE = 0.06


def set_up_demo() -> str:
    """Add what the demo study lacks. Returns its accounts, with new passwords, ready to print."""
    # Not by its name, which anyone may change.
    with_notice = Study.objects.filter(guidelines__version=2, guidelines__text__startswith=NOTICE)
    demos = with_notice.filter(members__user__username="demo-admin").exclude(jobs__kind=Study.DELETION_JOB)
    study = demos.first() or found_study()
    if not study.post_count:
        click.echo("Adding the demo study…", err=True)
        with POSTS.open("rb") as stream:
            upload = upload_file(study=study, stream=stream, name=POSTS.name, size=POSTS.stat().st_size)
        finish(start_import(upload=upload, options=Options(label_column=NONE), by=None))
        study.refresh_from_db()
    if not study.batches.exists():
        simulate_work(study)
    if not study.model_version:
        try:
            finish(request_training(study=study, by=None))
        except Refused as refusal:
            click.echo(f"The demo has no model yet. {refusal}", err=True)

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
        by=account(study, "demo-admin"), text=f"{NOTICE}\n\n{guidelines_of(study).text}", based_on=1
    )
    study.refresh_from_db()
    return study


@transaction.atomic
def simulate_work(study: Study) -> None:
    """Leave the study half done, so that every role finds something to do."""
    rng = Random(0)
    with POSTS.open(encoding="utf-8", newline="") as file:
        intended = {row["id"]: row["label"] for row in csv.DictReader(file)}
    experts = list(experts_of(study))
    plan = Plan(experts=experts, posts=study.post_count, batches_each=2, shared_percent=40)
    create_batches(by=account(study, "demo-admin"), plan=plan, seed=0)
    for expert in experts:
        work = list(expert.assignments.order_by("id").values_list("post", "post__source_id"))
        for post_id, source_id in work[: round(len(work) * SHARE_LABELLED)]:
            guess = rng.choice([*Verdict.values, Choice.UNSURE.value])
            value = guess if rng.random() < GUESS_RATE else intended[source_id]
            save_label(expert=expert, post_id=post_id, value=value, key=uuid4(), seconds=rng.uniform(3, 15))

    reviewer = account(study, "demo-reviewer")
    second_pass = list(posts_to_review(reviewer, "second-pass"))
    for post in second_pass[: len(second_pass) * 2 // 3]:
        value = intended[post.source_id or ""]
        usual = next(reason for reason, verdict in USUAL_REASONS.items() if verdict == value)
        reason = "" if value == post.label else usual
        decide(reviewer=reviewer, post_id=post.id, value=value, revision=post.revision, reason=reason)


def account(study: Study, username: str) -> Member:
    return study.members.get(user__username=username)
