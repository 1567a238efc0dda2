"""Rows as the cells of a table, for CSV, Excel and Parquet."""

from collections.abc import Iterator

from annotation.errors import Conflict
from annotation.exporting.columns import OPINION_COLUMNS, PREFIXES, flatten, table_columns
from annotation.exporting.rows import Row
from annotation.exporting.table import Table


class FlatTable:
    """Rows hold only their filled cells. With thousands of raters, nearly all are empty."""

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

    def chunks(self) -> Iterator[list[Row]]:
        for rows in self.table.chunks():
            flat = list(map(flatten, rows))
            if set().union(*flat) - self.columns.keys():
                raise Conflict("The study's raters changed during the export. Export again.")
            yield flat
