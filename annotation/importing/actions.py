"""Uploading a file and importing it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any

from django.db import OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.codebook.actions import add_questions
from annotation.codebook.stored import codebook_of
from annotation.errors import Conflict, Refused
from annotation.importing.cells import listed
from annotation.importing.limits import MAX_FILE_BYTES
from annotation.importing.options import Options, without_flags
from annotation.importing.reading import NewQuestions, Reading
from annotation.importing.records import Notes
from annotation.importing.storing import LANE, store
from annotation.jobs import queue, runner
from annotation.models import Import, Job, Member, StoredFile, Study, Upload

UPLOAD_LIFETIME = timedelta(hours=24)


def upload_file(*, study: Study, stream: IO[bytes], name: str, size: int) -> Upload:
    if size > MAX_FILE_BYTES:
        raise Refused(f"{name} is larger than {MAX_FILE_BYTES >> 30} GB. Compress it or split it.")
    # Names from some systems hold bytes that a database cannot store.
    name = "".join(character if character.isprintable() else "?" for character in name)
    upload = study.uploads.create(file=StoredFile.objects.create(name=name[-255:]))
    upload.file.append(stream)
    return upload


@transaction.atomic
def start_import(*, upload: Upload, options: Options, by: Member | None) -> Job:
    title, params = f"Import of {upload.file.name}", {"upload": upload.id, **asdict(options)}
    job = queue.enqueue(study=upload.study, kind="import", title=title, by=by, lane=LANE, **params)
    if not Upload.objects.filter(id=upload.id, job=None).update(job=job):
        raise Conflict("This file is already being imported.")
    return job


def run_import(job: Job) -> dict[str, Any]:
    # The worker may have stopped between publishing the posts and ending the job.
    if done := Import.objects.filter(job=job).first():
        return done.summary
    stored = Upload.objects.get(job=job).file
    try:
        try:
            summary = store_file(job, stored)
        except NewQuestions as new:
            add_questions(study=job.study, by=job.created_by, questions=new.questions)
            summary = store_file(job, stored, [question["name"] for question in new.questions])
    except Refused as refusal:
        runner.report(job, "Tidying up")
        if not job.created_by:
            stored.discard()
            raise Refused(f"{refusal} Nothing was imported.") from None
        # It waits again, with the choices that were made.
        Upload.objects.filter(job=job).update(job=None)
        raise Refused(f"{without_flags(str(refusal))} Nothing was imported.") from None
    # The posts are in, whatever happens now. `discard_stale_uploads` tries again.
    with suppress(OperationalError):
        stored.discard()
    return summary


def store_file(job: Job, stored: StoredFile, new_questions: Sequence[str] = ()) -> dict[str, Any]:
    options, notes = options_of(job), Notes()
    if new_questions:
        notes.add(f"These questions were added to the codebook: {listed(new_questions)}")
    with TemporaryFile() as copy:
        stored.copy_to(copy)
        records = Reading(options, notes, codebook_of(job.study)).records(copy, stored.name)
        return store(job, records, name=stored.name, notes=notes, keep_first=options.keep_first)


def options_of(job: Job) -> Options:
    return Options(**{name: value for name, value in job.params.items() if name != "upload"})


def refused_attempt(upload: Upload) -> Job | None:
    return upload.study.jobs.filter(kind="import", params__upload=upload.id).order_by("id").last()


def waiting_uploads(study: Study) -> QuerySet[Upload]:
    """A file gets its size once all of it is stored."""
    return study.uploads.filter(job=None, file__size__gt=0).select_related("file").order_by("id")


def discard_stale_uploads() -> None:
    """Those that nobody went on with, and those whose job was cancelled or failed."""
    abandoned = Q(job=None, file__created_at__lt=timezone.now() - UPLOAD_LIFETIME)
    for upload in Upload.objects.filter(abandoned | Q(job__finished_at__isnull=False)).select_related("file"):
        if upload.job and upload.job.state == Job.State.FAILED:
            queue.enqueue(study=upload.study, kind="tidy-import", title="Tidying up", by=None, lane=LANE)
        upload.file.discard()
