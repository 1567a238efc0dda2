"""Work that starts by itself. These run every few seconds, so each asks the database very little."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotation.errors import Refused
from annotation.jobs import queue
from annotation.models import Job, Post
from modeling.site.activation import LANE
from modeling.site.models import Setup
from modeling.site.training import request_training


def idle_setups() -> QuerySet[Setup]:
    busy = Job.objects.filter(study=OuterRef("study"), lane=LANE, state__in=Job.UNFINISHED)
    return Setup.objects.filter(~Exists(busy)).select_related("study")


def retrain_when_due() -> None:
    for setup in idle_setups().filter(retrain_after__isnull=False):
        # Undoing an import lowers the count, which is as good a reason.
        change = abs(Post.objects.for_training(setup.study).count() - setup.labels_at_last_request)
        if setup.retrain_after and change >= setup.retrain_after:
            # Too few of one class so far. The Model page says so.
            with suppress(Refused):
                request_training(study=setup.study, by=None, automatic=True)


def score_when_due() -> None:
    behind = idle_setups().filter(
        study__model_version__gt=0, scoring_asked_through__lt=F("study__last_post_id")
    )
    for setup in behind:
        with transaction.atomic():
            Setup.objects.write(setup.study, scoring_asked_through=setup.study.last_post_id)
            queue.enqueue(study=setup.study, kind="score-new", title="Scoring new posts", by=None, lane=LANE)


def tidy_when_due() -> None:
    for setup in idle_setups().filter(tidy_after__lte=timezone.now()):
        with transaction.atomic():
            Setup.objects.write(setup.study, tidy_after=None)
            queue.enqueue(
                study=setup.study, kind="tidy-scores", title="Clearing old scores", by=None, lane=LANE
            )
