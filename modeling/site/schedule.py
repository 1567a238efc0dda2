"""Work that starts by itself. These run every few seconds, so each asks the database very little."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.errors import Refused
from annotation.jobs import queue
from annotation.models import Job, Post
from modeling.site import training
from modeling.site.activation import LANE, SCORING, request_scoring
from modeling.site.models import Setup, Version
from modeling.site.versions import active_version, can_read

# Work that the site needs is taken up again this long after it was cancelled or failed.
PAUSE = timedelta(minutes=15)


def idle_setups(unless_stopped: str = "") -> QuerySet[Setup]:
    """Those of studies with no work on the model in hand, and no job of that kind stopped lately."""
    stopped = Q(kind=unless_stopped, state=Job.State.FAILED, finished_at__gt=timezone.now() - PAUSE)
    jobs = Job.objects.filter(Q(state__in=Job.UNFINISHED) | stopped, study=OuterRef("study"), lane=LANE)
    return Setup.objects.filter(~Exists(jobs)).select_related("study")


def retrain_when_due() -> None:
    for setup in idle_setups().filter(retrain_after__isnull=False):
        # Undoing an import lowers the count, which is as good a reason.
        change = abs(Post.objects.for_training(setup.study).count() - setup.labels_at_last_request)
        if setup.retrain_after and change >= setup.retrain_after:
            # Too few of one class so far. The Model page says so.
            with suppress(Refused):
                training.request_training(study=setup.study, by=None, automatic=True)


def retrain_after_upgrade() -> None:
    """A model cannot read new posts once the language models have changed, so it is trained again."""
    for setup in idle_setups(unless_stopped=training.KIND).filter(study__model_version__gt=0):
        active = active_version(setup.study)
        # With a newer version that can read, an admin has chosen to go back.
        if not can_read(active) and not can_read(Version.objects.of(setup.study)[0]):
            with suppress(Refused):
                training.request_training(study=setup.study, by=None, recipe=active.recipe, automatic=True)


def score_when_due() -> None:
    behind = Q(study__model_version__gt=0, study__scored_through__lt=F("study__last_post_id"))
    for setup in idle_setups(unless_stopped=SCORING).filter(behind):
        # A model that can no longer read waits for its retrain.
        with suppress(Refused):
            request_scoring(study=setup.study, by=None)


def tidy_when_due() -> None:
    for setup in idle_setups().filter(tidy_after__lte=timezone.now()):
        with transaction.atomic():
            Setup.objects.write(setup.study, tidy_after=None)
            queue.enqueue(
                study=setup.study, kind="tidy-scores", title="Clearing old scores", by=None, lane=LANE
            )
