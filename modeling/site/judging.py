"""A file of posts comes in, and goes back with a version's opinions beside its own columns."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from annotation.bulk import let_others_write
from annotation.errors import Refused
from annotation.exporting.actions import Download
from annotation.exporting.formulas import defuse_cells
from annotation.importing.options import Options, without_flags
from annotation.importing.reading import read_records
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import Job, Member
from annotation.posts.explanation import reason_in_words
from modeling.site.models import JudgedFile, JudgedRows, Version
from modeling.site.predicting import WAITING, withheld_texts
from modeling.site.steps import collect_parts
from modeling.site.stored_features import POSTS_IN_A_PART, language_models
from modeling.site.versions import check_features, load_model

if TYPE_CHECKING:
    from modeling.recipes import Model, Prediction

MAX_ROWS = 200_000
MAX_REASONS = 6
LIFETIME = timedelta(days=1)
ADDED_COLUMNS = ("model_version", "model_label", "model_score", "model_reasons")


def request_opinions(
    *, version: Version, by: Member | None, path: Path, name: str, **choices: Any
) -> JudgedFile:
    """`choices` say how to read the file, as for an import."""
    check_features(version)
    study = version.study
    file = JudgedFile.objects.create(study=study, name=name[-255:], version=version.number)
    try:
        store_rows(file, path, Options(every_row=True, **choices))
    except BaseException:
        discard(file)
        raise
    with transaction.atomic():
        file.job = queue.enqueue(study=study, kind="judge-file", title=f"Judging {name}", by=by, file=file.id)
        file.save()
        log_action(study, by, f"Asked version {version.number} for its opinions on {name}")
    return file


def request_opinions_on_upload(
    *, version: Version, by: Member, upload: UploadedFile, **choices: Any
) -> JudgedFile:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as copy:
            copy.writelines(upload.chunks())
        try:
            return request_opinions(version=version, by=by, path=path, name=upload.name or "", **choices)
        except Refused as refusal:
            raise Refused(without_flags(str(refusal))) from None


def store_rows(file: JudgedFile, path: Path, options: Options) -> None:
    records = read_records(path, file.name, options)
    while run := list(islice(records, POSTS_IN_A_PART)):
        file.row_count += len(run)
        if file.row_count > MAX_ROWS:
            raise Refused(f"{file.name} has more than {MAX_ROWS:,} rows. Split it.")
        file.columns = list(
            dict.fromkeys([*file.columns, *(name for record in run for name in record.fields)])
        )
        file.runs.create(cells=[record.fields for record in run], texts=[record.text for record in run])
        let_others_write()
    if not file.row_count:
        raise Refused(f"{file.name} holds no posts.")


def judge_file(job: Job) -> dict[str, Any]:
    collect_parts(job)
    file = JudgedFile.objects.get(job=job)
    if waiting := file.runs.filter(opinions__isnull=True).order_by("id").values_list("id", flat=True):
        parts = [{"rows": run_id, "version": file.version} for run_id in waiting]
        runner.wait_for_parts(job, kind="judge-rows", parts=parts, message="Reading the rows")
    return {"file": file.id, "rows": file.row_count}


@language_models()
def judge_rows(part: Job) -> dict[str, Any]:
    model = load_model(Version.objects.of(part.study).get(number=part.params["version"]))
    run = JudgedRows.objects.filter(id=part.params["rows"])
    for texts in run.values_list("texts", flat=True):
        run.update(opinions=[opinion(model, prediction) for prediction in model.predict_texts(texts)])
    return {}


def opinion(model: Model, prediction: Prediction) -> list[Any]:
    if prediction.score is None:
        return [None, None, reason_in_words(prediction.reason)]
    voters = [model.patterns[number] for number in prediction.patterns[:MAX_REASONS]]
    reasons = "; ".join(f"{voter.sentence} ({points(voter.contribution)})" for voter in voters)
    return [prediction.label, round(prediction.score, 4), reasons]


def points(contribution: float) -> str:
    """Three digits, and no exponent for the paper's tiny votes."""
    return f"{Decimal(f'{contribution:.3g}'):+f}"


def judged_download(file: JudgedFile, *, reader: Member | None, exact: bool = False) -> Download:
    """A CSV file. Unless it is to be exact, it is made safe to open in a spreadsheet."""
    if file.job is None or file.job.state != Job.State.DONE:
        raise Refused(f"The opinions on {file.name} are not ready.")
    added = list(ADDED_COLUMNS)
    # The file may be one that came from here.
    while set(added) & set(file.columns):
        added = [f"new_{name}" for name in added]

    def block(rows: Iterable[list[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(rows if exact else map(defuse_cells, rows))
        return text.getvalue().encode()

    def blocks() -> Iterator[bytes]:
        # Without this mark, Excel garbles quotation marks and accents.
        yield (b"" if exact else "\N{BYTE ORDER MARK}".encode()) + block([[*file.columns, *added]])
        for run_id in list(file.runs.order_by("id").values_list("id", flat=True)):
            run = file.runs.get(id=run_id)
            hidden = withheld_texts(reader, run.texts) if reader else set()
            yield block(
                [
                    *map(cells.get, file.columns),
                    file.version,
                    *([None, None, WAITING] if text in hidden else said),
                ]
                for cells, text, said in zip(run.cells, run.texts, run.opinions or [], strict=True)
            )

    return Download(f"{PurePath(file.name).stem}-opinions.csv", "text/csv; charset=utf-8", blocks())


def discard(file: JudgedFile) -> None:
    """In short writes, so that labelling never waits."""
    if file.job:
        queue.cancel(file.job)
    for run_id in list(file.runs.values_list("id", flat=True)):
        JudgedRows.objects.filter(id=run_id).delete()
        let_others_write()
    file.delete()


def discard_old_files() -> None:
    for file in JudgedFile.objects.filter(created_at__lt=timezone.now() - LIFETIME):
        discard(file)
