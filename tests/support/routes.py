"""Every route of the site, and a study that has something to show on each."""

import io
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLPattern, get_resolver, reverse

from annotation.codebook.actions import add_questions
from annotation.collecting.actions import like_the_paper, save_collection
from annotation.importing.actions import upload_file
from annotation.jobs.worker import run_to_end
from annotation.people.accounts import issue_reset_link
from annotation.people.invitations import invite
from annotation.people.tokens import create_token
from annotation.releases.actions import start_release
from annotation.review.queues import posts_to_review
from modeling.evaluation.cells import Cell
from modeling.site.experiments import request_experiment
from modeling.site.judging import request_opinions_on_upload
from modeling.site.models import Experiment, Version, VersionPattern
from xenoweb.demo.study import account


def all_routes(patterns=None, inherited=()):
    """{name: the names of its arguments}"""
    routes = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *entry.pattern.converters)
        if isinstance(entry, URLPattern):
            routes[entry.name or str(entry.pattern)] = arguments
        else:
            routes |= all_routes(entry.url_patterns, arguments)
    return routes


def furnish(study):
    """Give the demo study one of everything. Returns a value for each argument that a route takes."""
    admin, expert = account(study, "demo-admin"), account(study, "demo-expert1")
    add_questions(
        study=study,
        by=admin,
        questions=[{"name": "tone", "kind": "single", "options": ["calm", "angry"], "when": "xenophobic"}],
    )
    study.batches.filter(round__number=1).update(calibration=True)
    run_to_end(start_release(study=study, by=admin))
    with (
        patch("modeling.site.experiments.CELLS", [Cell("inter", "knn"), Cell("bow", "knn")]),
        patch("modeling.evaluation.experiment.MOST_TREES", 10),
    ):
        run_to_end(request_experiment(study=study, by=admin, folds="stratified"))
    collection = save_collection(
        collection=like_the_paper(study, "x"), by=admin, name="Weekly", token="made-up"
    )
    file = b"text\nA post that waits\n"
    upload = SimpleUploadedFile("others.csv", file)
    judged = request_opinions_on_upload(version=Version.objects.active(study), by=admin, upload=upload)
    run_to_end(judged.job)
    create_token(user=admin.user, name="Notebook")
    secret = invite(by=admin, roles=["expert"], group="other", name="Expert 6").split("/")[2]
    _, _, uidb64, token, _ = issue_reset_link(member=account(study, "demo-expert5"), by=admin).split("/")
    return {
        "study_id": study.id,
        "post_id": posts_to_review(admin, "disputes").first().id,
        "label_id": expert.labels.first().id,
        "member_id": account(study, "demo-expert5").id,
        "job_id": study.jobs.filter(parent=None).first().id,
        "import_id": study.imports.get().id,
        "upload_id": upload_file(study=study, stream=io.BytesIO(file), name="more.csv", size=len(file)).id,
        "collection_id": collection.id,
        "release_id": study.releases.get().id,
        "old_id": study.releases.get().id,
        "experiment_id": Experiment.objects.get().id,
        "invitation_id": study.invitations.get().id,
        "token_id": admin.user.api_tokens.get().id,
        "key": VersionPattern.objects.first().key,
        "file_id": judged.id,
        "secret": secret,
        "uidb64": uidb64,
        "token": token,
        "number": 1,
        "version": 1,
        "queue": "disputes",
        "source": "mastodon",
        "name": "ranks.csv",
    }


def addresses(values):
    """{route's name: an address that it answers}"""
    return {
        name: reverse(name, kwargs={argument: values[argument] for argument in arguments})
        for name, arguments in all_routes().items()
    }
