"""An Excel workbook, in which every text is a text cell."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.exporting.flat import FlatTable
from annotation.exporting.table import Table

MAX_POSTS = 1_048_575  # And one row for the header.
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
WIDTHS = {"id": 22, "text": 80, "context": 40, "date": 26}
USE_ANOTHER_FORMAT = "Export CSV, JSON Lines or Parquet instead."


def write_excel(table: Table) -> Iterator[bytes]:
    """Yields nothing until the workbook is whole, so a refusal comes before any download starts."""
    import xlsxwriter

    flat = FlatTable(table)
    if (count := len(table.rows)) > MAX_POSTS:
        raise Refused(f"Excel holds {MAX_POSTS:,} posts, and there are {count:,}. {USE_ANOTHER_FORMAT}")
    if len(flat.columns) > MAX_COLUMNS:
        raise Refused(f"Excel holds {MAX_COLUMNS:,} columns, too few for these raters. {USE_ANOTHER_FORMAT}")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.xlsx"
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(path, options) as workbook:
            fill_sheet(workbook, flat)
        with path.open("rb") as file:
            while block := file.read(2**20):
                yield block


def fill_sheet(workbook: Any, flat: FlatTable) -> None:
    sheet = workbook.add_worksheet("Posts")
    # With this format, a cell stays text even after someone edits it.
    as_text = workbook.add_format({"quote_prefix": True})
    bold = workbook.add_format({"bold": True})
    names = list(flat.columns)
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.set_column(column, column, WIDTHS.get(name, 16))
        sheet.write_string(0, column, name, bold)

    positions = {name: position for position, name in enumerate(names)}
    for row, cells in enumerate(flat.filled_cells(), start=1):
        for name, value in cells.items():
            if isinstance(value, str):
                check_length(value, name, cells["post_number"])
                sheet.write_string(row, positions[name], value, as_text)
            else:
                sheet.write(row, positions[name], value)


def check_length(text: str, column: str, post_number: int) -> None:
    # Excel counts an emoji as two characters.
    if len(text.encode("utf-16-le")) // 2 > MAX_CELL_LENGTH:
        raise Refused(
            f"An Excel cell holds {MAX_CELL_LENGTH:,} characters, and “{column}” of post {post_number} "
            f"is longer. {USE_ANOTHER_FORMAT}"
        )
