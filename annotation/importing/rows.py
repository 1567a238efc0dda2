"""Turning a table's rows into records."""

import re
from typing import Any

from annotation.errors import Refused
from annotation.importing import cells
from annotation.importing.columns import Layout, find_column, guess_layout, listed, shortened, simplified
from annotation.importing.dates import Dates
from annotation.importing.formats.table import Row, Table
from annotation.importing.formats.tweets import objects_in
from annotation.importing.limits import MAX_RATER_LENGTH
from annotation.importing.meanings import UNSURE, Meanings
from annotation.importing.options import NONE, Options
from annotation.importing.records import Notes, Opinion, Record

LABEL_LIKE_NAME = re.compile("label|class|xeno|annotations?$|verdict|gold|category|target")
TEXT_LIKE_NAME = re.compile("(?<!con)text$|(tweet|post|content|message|sentence)$")
# X's own flags and counts are often all 0 and 1.
FLAG_NAME = re.compile("count$|^(truncated|favorited|retweeted|possiblysensitive|isquotestatus|erased)$")


class RowReader:
    def __init__(self, table: Table, sample: list[Row], options: Options, notes: Notes) -> None:
        self.table = table
        self.sample = sample
        self.options = options
        self.notes = notes
        self.meanings = Meanings(options.meanings)
        self.adopt_columns()

    def adopt_columns(self) -> None:
        self.layout = self.guess_layout()
        self.columns = self.layout.columns
        self.dates = Dates(self.options.date_order, self.sampled(self.columns.get("date")))
        self.ids_padded = cells.padded_with_zeros(self.sampled(self.columns.get("id")))

    def guess_layout(self) -> Layout:
        layout = guess_layout(self.table.columns, self.options)
        if layout.columns.get("label") == "labels" and any(map(objects_in, self.sampled("labels"))):
            del layout.columns["label"]
        return layout

    def sampled(self, column: str | None) -> list[Any]:
        return [row[column] for row in self.sample if column in row and row[column] not in (None, "")]

    def check_columns(self) -> None:
        columns = self.table.columns
        if self.layout.missing:
            raise Refused(
                f'There is no column "{shortened(self.layout.missing[0])}" among {listed(columns)}.'
            )
        self.check_text_column()
        if self.options.every_row or self.options.label_column == NONE:
            return
        used = {*self.columns.values(), *self.layout.raters, "labels"}
        for name in columns:
            if name not in used:
                self.check_unused_column(name)

    def check_text_column(self) -> None:
        columns, text_column = self.table.columns, self.columns.get("text")
        advice = "Choose the column that holds the posts (--text-column)"
        if text_column is None:
            if len(columns) == 1 and find_column("text", re.split("[,;\t]", columns[0])):
                raise Refused(
                    f'The cells are all in one column, "{shortened(columns[0])}". '
                    "Use the original file, or split them with Text to Columns in a spreadsheet."
                )
            if not self.options.no_header:
                advice += ", or say that the first row is already a post (--no-header)"
            raise Refused(f"There is no text column among {listed(columns)}. {advice}.")
        # A comment may be a post, or a rater's remark on one.
        if simplified(text_column) == "comment" and not self.options.text_column:
            for name in columns:
                if TEXT_LIKE_NAME.search(simplified(name)):
                    raise Refused(
                        f'The posts could be in "{text_column}" or in "{shortened(name)}". {advice}.'
                    )

    def check_unused_column(self, name: str) -> None:
        values = {str(cell).strip()[:100] for cell in self.sampled(name)}
        meanings = {self.meanings.guess(value) for value in values} - {NONE}
        all_known = bool(meanings) and None not in meanings and not FLAG_NAME.search(simplified(name))
        in_our_words = all_known and any("xeno" in value.casefold() for value in values)
        has_labels = "label" in self.columns or self.layout.raters or self.sampled("labels")
        if not has_labels and (in_our_words or (all_known and "rater" in self.columns)):
            raise Refused(
                f'The column "{shortened(name)}" looks like labels. Choose it as the label column '
                f"(--label-column), or choose {NONE}."
            )
        if (
            in_our_words
            or (all_known and len(meanings) > 1)
            or (values and LABEL_LIKE_NAME.search(simplified(name)))
        ):
            self.notes.add(
                f'The column "{shortened(name)}" may hold labels, and was not used. '
                "To add them, import the file with it as the label column"
            )

    def cell(self, row: Row, role: str) -> Any:
        return row.get(self.columns[role]) if role in self.columns else None

    def record(self, row: Row, place: str) -> Record:
        record = Record(text=self.text(row), source_id=self.source_id(row, place), place=place)
        if self.options.every_row:
            return record
        if "date" in self.columns:
            record.posted_at = self.dates.of(self.cell(row, "date"))
        if "language" in self.columns:
            record.language = self.short_text(self.cell(row, "language"), "language", 20).lower()
        if "platform" in self.columns:
            record.platform = self.short_text(self.cell(row, "platform"), "platform", 30).lower()
        if "label" in self.columns or self.layout.raters or "labels" in row:
            self.add_labels(record, row)
        return record

    def text(self, row: Row) -> str:
        return cells.clean_text(row.get(self.columns["text"]))

    def source_id(self, row: Row, place: str) -> str | None:
        source_id = cells.clean_id(self.cell(row, "id"))
        if source_id is None or (self.ids_padded and cells.is_long_number(source_id)):
            self.notes.add("The ids were rounded by a spreadsheet and are not used", place)
            return None
        return source_id or None

    def short_text(self, cell: Any, what: str, limit: int) -> str:
        text = cells.as_text(cell).strip()
        if len(text) > limit:
            raise Refused(f'the {what} "{shortened(text)}" has more than {limit} characters.')
        return text

    def label_cells(self, row: Row) -> list[Any]:
        """Every label in the row, as it is written."""
        entries = [entry.get("label") for entry in self.entries(row)]
        return [self.cell(row, "label"), *entries]

    def entries(self, row: Row) -> list[Row]:
        """The raters' labels, whether they come in a list or in a column each."""
        in_list = objects_in(row["labels"]) if "labels" in row and self.options.label_column != NONE else []
        return in_list + [
            {
                "rater": rater,
                "label": row.get(column),
                "note": row.get(f"note:{rater}"),
                "discipline": row.get(f"discipline:{rater}"),
            }
            for column, rater in self.layout.raters.items()
        ]

    def add_labels(self, record: Record, row: Row) -> None:
        entries = self.entries(row)
        label = self.meanings.of(self.cell(row, "label"))
        if cells.as_text(self.cell(row, "rater")).strip():
            if label and not (record.text or self.cell(row, "id")):
                raise Refused(
                    "there is a rater's label, but no post. If cells are merged or left empty to mean "
                    '"as above", repeat the post in each row.'
                )
            entries.append({role: self.cell(row, role) for role in ("rater", "label", "discipline")})
        elif label == UNSURE:
            self.notes.add('Posts marked "unsure" without a rater were left unlabelled', record.place)
        else:
            record.label = label
        record.labels = tuple(filter(None, map(self.opinion, entries)))

    def rater_name(self, name: str) -> str:
        return f"Rater {name}" if name.isdecimal() and len(name) < 100 else name

    def opinion(self, entry: Row) -> Opinion | None:
        value = self.meanings.of(entry.get("label"))
        if not value:
            return None
        rater = self.short_text(entry.get("rater", entry.get("annotator")), "rater", MAX_RATER_LENGTH)
        if not rater:
            raise Refused('a label in the list has no "rater".')
        seconds = entry.get("seconds")
        return Opinion(
            rater=self.rater_name(rater),
            value=value,
            discipline=cells.as_text(entry.get("discipline")).strip().lower(),
            note=cells.stored_text(entry.get("note")),
            at=self.dates.of(entry["date"]) if "date" in entry else None,
            seconds=seconds if isinstance(seconds, int | float) and 0 <= seconds < 10**9 else None,
            model_visible=entry.get("model_visible") is True,
        )
