"""Deleting a study. It closes at once, and a job then removes it in short transactions."""

import logging
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.bulk import chunks, let_others_write
from annotation.errors import Refused
from annotation.importing.removing import delete_posts
from annotation.jobs import queue
from annotation.models import Bundle, Job, Member, Post, StoredFile, Study
from annotation.releases.building import stored_name
from annotation.studies.actions import lock_study

# Few, since each has labels, features and scores, and on SQLite every other study waits meanwhile.
POSTS_AT_ONCE = 200
RETRY_AFTER = timedelta(minutes=1)

logger = logging.getLogger(__name__)


@transaction.atomic
def delete_study(*, by: Member, name: str) -> None:
    """`name` is the study's name, typed to show that this is meant. People keep their accounts."""
    study = lock_study(by.study)
    if name.split() != study.name.split():
        raise Refused(f"Nothing was deleted. To delete this study, type its name exactly: {study.name}")
    # The study's own log goes with it.
    logger.warning("%r deleted the study %r", by.name, study.name)
    study.members.update(roles=[], removed_at=timezone.now())
    study.invitations.all().delete()
    study.collections.update(next_run_at=None)
    queue.fail(study.jobs.all(), "The study was deleted.")
    # Its name is free again. With no posts and no model to see, no schedule starts work on it.
    study.name = f"(study {study.id}, being deleted)"
    study.last_post_id = study.post_count = study.model_version = 0
    study.save()
    queue.enqueue(study=study, kind=Study.DELETION_JOB, title="Deleting the study", by=None)


def remove_remains(job: Job) -> dict[str, Any]:
    """The job's own row goes last, with the study's."""
    study = job.study
    posts = Post.objects.filter(study=study).order_by("id")
    for post_ids in chunks(list(posts.values_list("id", flat=True)), POSTS_AT_ONCE):
        with transaction.atomic():
            Post.objects.filter(same_as__in=post_ids).update(same_as=None)
            delete_posts(Post.objects.filter(id__in=post_ids))
        let_others_write()
    for file in files_of(study):
        file.discard()
    study.delete()
    return {}


def files_of(study: Study) -> QuerySet[StoredFile]:
    # A release that was stopped half way may have left files that only their name ties to the study.
    names = map(stored_name, study.jobs.filter(kind="release").values_list("id", flat=True))
    bundles = Bundle.objects.filter(release__study=study)
    return StoredFile.objects.filter(
        Q(id__in=study.uploads.values("file")) | Q(id__in=bundles.values("file")) | Q(name__in=list(names))
    )


def retry_failed_deletions() -> None:
    """Nobody can open the study to try again. A full disk, or a late write, may have been in the way."""
    failed = Job.objects.filter(kind=Study.DELETION_JOB, state=Job.State.FAILED)
    failed.filter(finished_at__lt=timezone.now() - RETRY_AFTER).update(
        state=Job.State.QUEUED, finished_at=None
    )
