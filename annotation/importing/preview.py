"""What an import would make of a file, before anything is stored."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from annotation.errors import Refused
from annotation.importing.cells import as_text
from annotation.importing.columns import shortened
from annotation.importing.formats.sheets import SheetNeeded
from annotation.importing.meanings import Meanings, label_value
from annotation.importing.options import NONE, Options, without_flags
from annotation.importing.reading import SAMPLE_ROWS, open_reader, records_of, table_files
from annotation.importing.records import Notes, Record
from annotation.importing.rows import RowReader
from annotation.models import Upload

SHOWN_ROWS = 8
MAX_LABEL_VALUES = 40
MAX_LABEL_LENGTH = 200


class LabelValue(NamedTuple):
    value: str
    rows: int
    # None if the admin has to say.
    meaning: str | None


@dataclass
class Preview:
    columns: list[str] = field(default_factory=list)
    # The column in use, by role.
    roles: dict[str, str] = field(default_factory=dict)
    per_rater_columns: list[str] = field(default_factory=list)
    # The first rows as they are in the file, and as they would be stored.
    cells: list[list[str]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    labels: list[LabelValue] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why the file cannot be imported with these options.
    problem: str = ""


def preview_upload(upload: Upload, options: Options) -> Preview:
    with NamedTemporaryFile() as copy:
        upload.file.copy_to(copy)
        return preview_file(Path(copy.name), upload.file.name, options)


def preview_file(path: Path, name: str, options: Options) -> Preview:
    """Checks the first rows. Labels are gathered from all rows, since a rare one may come last."""
    preview, notes = Preview(), Notes()
    values: Counter[str] = Counter()
    try:
        for file in table_files(path, name, notes):
            with open_reader(file, options, notes) as reader:
                describe_columns(preview, reader)
                count_labels(reader, values)
                preview.labels = label_values(values, options)
                check_first_rows(preview, reader)
    except SheetNeeded as need:
        preview.sheets, preview.problem = need.sheets, str(need)
    except Refused as refusal:
        preview.problem = str(refusal)
    if unknown := [f'"{shortened(label.value)}"' for label in preview.labels if label.meaning is None]:
        preview.problem = preview.problem or f"Say what these labels mean: {', '.join(unknown)}."
    if not (preview.records or preview.problem):
        preview.problem = "The file holds no posts."
    preview.problem = without_flags(preview.problem)
    preview.notes = notes.sentences()
    return preview


def describe_columns(preview: Preview, reader: RowReader) -> None:
    if preview.columns:
        return
    preview.columns = reader.table.columns
    preview.sheets = reader.table.sheets
    preview.roles = reader.columns
    preview.per_rater_columns = list(reader.layout.raters)
    preview.cells = [[shown(row.get(name)) for name in preview.columns] for row in reader.sample[:3]]


def shown(cell: object) -> str:
    with suppress(Refused):
        return shortened(as_text(cell))
    return "…"


def count_labels(reader: RowReader, values: Counter[str]) -> None:
    """Leaves the reader with only its first rows."""
    head = list(islice(reader.table.rows, SAMPLE_ROWS))
    rest, reader.table.rows = reader.table.rows, iter(head)
    if not ("label" in reader.columns or reader.layout.raters or "labels" in reader.table.columns):
        return
    for place, row in chain(head, rest):
        try:
            found = [value for value in map(label_value, reader.label_cells(row)) if value]
        except Refused as refusal:
            raise Refused(f"In {place}: {refusal}") from None
        values.update(found)
        if len(values) > MAX_LABEL_VALUES or any(len(value) > MAX_LABEL_LENGTH for value in found):
            raise Refused(
                "The label column holds too many different or long values. Choose another, or none."
            )


def label_values(values: Counter[str], options: Options) -> list[LabelValue]:
    meanings = Meanings(options.meanings)
    return [LabelValue(value, rows, meanings.guess(value)) for value, rows in sorted(values.items())]


def check_first_rows(preview: Preview, reader: RowReader) -> None:
    # The posts can be shown while the admin has yet to say what some labels mean.
    reader.meanings = Meanings({label.value: label.meaning or NONE for label in preview.labels})
    for record in records_of(reader):
        if len(preview.records) < SHOWN_ROWS:
            preview.records.append(record)
