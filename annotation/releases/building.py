"""The job that builds a release's bundles."""

import hashlib
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation.agreement.report import agreement_of
from annotation.jobs import runner
from annotation.log import log_action
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Bundle, Job, Release, StoredFile
from annotation.releases.actions import check_options
from annotation.releases.croissant import describe_bundle
from annotation.releases.data_files import DataFiles, Tally
from annotation.releases.options import Options
from annotation.releases.statement import write_statement
from annotation.words import counted

FORMAT_VERSION = 1
# The rest of the agreement report names people.
PUBLIC_FIGURES = ("alpha", "fleiss", "ac1", "observed")
DATA_FILES = ("posts.csv", "labels.csv", "posts.jsonl", "agreement.json")
IF_THERE_ARE_ANY = ("codebook.json", "rounds.json")


def build_release(job: Job) -> dict[str, Any]:
    """Runs in the lane "posts", so no post is added, removed or erased meanwhile."""
    release = Release.objects.filter(job=job).first() or build_anew(job)
    summary = f"Release “{release.name}” is ready, with {counted(release.post_count, 'post')}."
    return {"summary": summary, "release": release.id}


def build_anew(job: Job) -> Release:
    study, options = job.study, Options.from_params(job.params)
    # What an attempt that was killed may have left.
    StoredFile.objects.filter(name=stored_name(job.id)).delete()
    check_options(study, options)
    files = DataFiles(study, options)

    def tell(done: int) -> None:
        runner.report(job, f"Wrote {done:,} posts", done / len(files.rows))

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files.write(folder, tell)
        report = agreement_of(study).as_dict()
        agreement = {name: report[name] for name in PUBLIC_FIGURES}
        (folder / "agreement.json").write_text(json.dumps(agreement, indent=2) + "\n")
        release = new_release(job, files.tally, agreement["alpha"])
        bundles = []
        try:
            for with_text in {False, options.with_text}:
                runner.report(job, "Packing the files")
                statement = write_statement(release, files, agreement, with_text=with_text)
                bundles.append(pack(folder, release, files, statement, with_text))
            publish(job, release, bundles)
        except BaseException:
            StoredFile.objects.filter(id__in=[bundle.file.id for bundle in bundles if bundle.file]).delete()
            raise
    return release


def new_release(job: Job, tally: Tally, alpha: float | None) -> Release:
    return Release(
        study=job.study,
        job=job,
        name=job.params["name"],
        labelled_only=job.params["labelled_only"],
        last_post_id=job.study.last_post_id,
        post_count=tally.statuses.total(),
        labelled_count=tally.labelled(XENOPHOBIC) + tally.labelled(NON_XENOPHOBIC),
        xenophobic_count=tally.labelled(XENOPHOBIC),
        alpha=alpha,
        outcomes=tally.outcomes,
    )


def pack(folder: Path, release: Release, files: DataFiles, statement: str, with_text: bool) -> Bundle:
    names = sorted({path.name for path in folder.iterdir()} & {*DATA_FILES, *IF_THERE_ARE_ANY})
    names += ["texts.jsonl"] * with_text
    checksums = {name: sha256_of(folder / name) for name in names}
    croissant = json.dumps(describe_bundle(release, files, checksums), indent=2)
    path = folder / "bundle.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = f"Xenoweb release, format {FORMAT_VERSION}".encode()
        for name in names:
            archive.write(folder / name, name)
        # These two have no checksum, since the team still has to complete them.
        archive.writestr("DATA_STATEMENT.md", statement)
        archive.writestr("croissant.json", croissant + "\n")
        archive.writestr("SHA256SUMS", "".join(f"{digest}  {name}\n" for name, digest in checksums.items()))
    with path.open("rb") as stream:
        stored = StoredFile.objects.from_stream(stream, name=stored_name(release.job_id))
    return Bundle(release=release, with_text=with_text, file=stored, sha256=sha256_of(path))


@transaction.atomic
def publish(job: Job, release: Release, bundles: list[Bundle]) -> None:
    runner.report(job, "Finishing")
    release.save()
    Bundle.objects.bulk_create(bundles)
    log_action(job.study, job.created_by, f"Made the release “{release.name}”")


def stored_name(job_id: int | None) -> str:
    return f"releases/job-{job_id}"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
