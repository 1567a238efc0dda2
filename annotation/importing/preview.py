"""What an import would make of a file, before anything is stored."""

from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from annotation.codebook.definition import Definition
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.importing.columns import Columns
from annotation.importing.options import Options, without_flags
from annotation.importing.reading import NewQuestions, Reading
from annotation.importing.records import Notes, Record
from annotation.models import Study, Upload

SHOWN_ROWS = 8


class LabelValue(NamedTuple):
    value: str
    rows: int
    # None if the admin has to say.
    meaning: str | None


@dataclass
class Preview:
    reading: Reading
    # The first rows, as they would be stored.
    records: list[Record] = field(default_factory=list)
    new_questions: list[Definition] = field(default_factory=list)
    # Why the file cannot be imported with these options.
    problem: str = ""

    @property
    def columns(self) -> Columns | None:
        return self.reading.columns

    @property
    def labels(self) -> list[LabelValue]:
        found, rows = self.reading.meanings.found, self.reading.meanings.values.rows
        return [LabelValue(value, rows[value], found[value]) for value in sorted(found)]

    @property
    def notes(self) -> list[str]:
        return list(map(without_flags, self.reading.notes.sentences()))


def preview_upload(upload: Upload, options: Options) -> Preview:
    with TemporaryFile() as copy:
        upload.file.copy_to(copy)
        return preview_file(upload.study, copy, upload.file.name, options)


def preview_file(study: Study, file: IO[bytes], name: str, options: Options) -> Preview:
    """Checks the first rows. Labels and answers come from all rows, since a rare one may be last."""
    preview = Preview(Reading(options, Notes(), codebook_of(study), most_records=SHOWN_ROWS))
    try:
        for record in preview.reading.records(file, name):
            if len(preview.records) < SHOWN_ROWS:
                preview.records.append(record)
    except NewQuestions as new:
        preview.new_questions = new.questions
    except Refused as refusal:
        preview.problem = without_flags(str(refusal).removeprefix(f"{name} cannot be read. "))
    return preview
