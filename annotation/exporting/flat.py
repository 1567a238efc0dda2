"""Rows as the cells of a table, for CSV, Excel and Parquet."""

from collections.abc import Iterator
from datetime import UTC

from annotation.errors import Conflict
from annotation.exporting.columns import OPINION_COLUMNS, POST_COLUMNS, PREFIXES, other_cells, table_columns
from annotation.exporting.rows import Row
from annotation.exporting.table import Table


class FlatTable:
    def __init__(self, table: Table) -> None:
        self.table = table
        questions = [question.name for question in table.rows.codebook.questions]
        self.columns = table_columns(
            raters=table.raters(), fields=table.study.field_names, questions=questions
        )
        if table.selection.explanations:
            self.columns |= {f"model_{name}": kind for name, kind in OPINION_COLUMNS.items()}
        for part, source in table.sources.items():
            self.columns |= {PREFIXES[part] + name: float for name in source.names}

    def chunks(self) -> Iterator[list[tuple[Row, Row]]]:
        """Each row, with its `other_cells`."""
        for rows in self.table.chunks():
            others = list(map(other_cells, rows))
            if not self.columns.keys() >= set().union(*others):
                raise Conflict("The study's raters changed during the export. Export again.")
            for row in rows:
                row["date"] = row["date"] and row["date"].replace(tzinfo=UTC).isoformat()
            yield list(zip(rows, others, strict=True))

    def filled_cells(self) -> Iterator[Row]:
        for chunk in self.chunks():
            for row, others in chunk:
                yield {name: row[name] for name in POST_COLUMNS if row[name] is not None} | others
