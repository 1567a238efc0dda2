"""Builds and reads the frozen study. Imported inside a site's own process."""

from uuid import uuid4

from django.apps import apps
from django.test import Client
from django.urls import reverse

from annotation.agreement.report import agreement_of
from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.codebook.actions import add_questions
from annotation.labelling.actions import save_label
from annotation.models import Draw, Label, Post, Status, Study, Suggestion
from annotation.review.actions import add_comment, decide
from modeling.site.models import Version
from tests.support.cast import PASSWORD, join
from tests.upgrade.make_fixtures import STUDY
from xenoweb.backup.schema import SELF_FILLING_TABLES, lasting

PAGES = (
    "dashboard",
    "posts",
    "batches",
    "export",
    "agreement",
    "findings",
    "model",
    "patterns",
    "people",
    "log",
)


def add_work():
    """Made-up labels by two experts, who differ on some posts; one of those is then decided."""
    study = Study.objects.get(name=STUDY)
    admin = join(study, "Admin", "admin", "reviewer")
    experts = [
        join(study, "Expert 1", "expert", group="psychology"),
        join(study, "Expert 2", "expert", group="sociology"),
    ]
    question = {
        "name": "target",
        "text": "Whom?",
        "kind": "multiple",
        "options": ["A", "B"],
        "when": "xenophobic",
    }
    add_questions(study=study, by=admin, questions=[question])
    for member in (admin, *experts):
        member.study.refresh_from_db()
    create_batches(by=admin, plan=Plan(experts=experts, posts=12, calibration=True), seed=0)
    for expert, letters in zip(experts, ["xxxnnnnns", "xxnnnnxun"], strict=True):
        post_ids = expert.assignments.order_by("post").values_list("post", flat=True)
        for post_id, letter in zip(post_ids, letters, strict=False):
            value = {"x": "xenophobic", "n": "non-xenophobic", "u": "unsure", "s": "skip"}[letter]
            details = {"seconds": 4.25, "note": "Made up: «é» 🙂", "marks": [[0, 3]]}
            answers = {"target": ["A", "B"][: 1 + post_id % 2]} if letter == "x" else {}
            save_label(expert=expert, post_id=post_id, value=value, key=uuid4(), answers=answers, **details)
    post = Post.objects.of(study).filter(status=Status.DISPUTED).earliest("id")
    add_comment(author=admin, post=post, text="A made-up comment.")
    verdict = {"value": "xenophobic", "answers": {"target": ["B"]}, "reason": "Made up."}
    decide(reviewer=admin, post_id=post.id, revision=post.revision, **verdict)


def model_file():
    return Version.objects.active(Study.objects.get(name=STUDY)).model_json


def contents():
    study = Study.objects.get(name=STUDY)
    tables = [
        model for model in lasting(apps.get_models()) if model._meta.db_table not in SELF_FILLING_TABLES
    ]
    labels = Label.objects.of(study).order_by("id")
    opinions = Suggestion.objects.of(study).order_by("post")
    return {
        "rows": {model._meta.label: count for model in tables if (count := model._base_manager.count())},
        "posts": list(
            Post.objects.of(study).order_by("id").values_list("source_id", "text", "status", "label")
        ),
        "labels": [
            [label.post_id, label.rater.name, label.value, label.note, label.marks, str(label.created_at)]
            for label in labels
        ],
        "details": list(Post.objects.of(study).order_by("id").values_list("context", "fields", "answers")),
        "answers": [label.answers for label in labels],
        "draws": list(
            Draw.objects.order_by("round", "post").values_list("round__number", "post", "rule", "probability")
        ),
        "decisions": list(study.members.get(name="Admin").decisions.values_list("post", "value", "reason")),
        "alpha": round(agreement_of(study).alpha, 6),
        "suggestions": [opinion.label for opinion in opinions],
        "predictions": [[opinion.label or None, opinion.pattern_numbers] for opinion in opinions],
    }


def broken_pages():
    study = Study.objects.get(name=STUDY)
    client = Client(headers={"host": "localhost"})
    client.post(reverse("sign-in"), {"username": "admin", "password": PASSWORD})
    return [name for name in PAGES if client.get(reverse(name, args=[study.id])).status_code != 200]
