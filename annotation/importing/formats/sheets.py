"""Workbooks and Parquet files. Their libraries load only when such a file comes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from annotation.errors import Refused
from annotation.importing.columns import find_column
from annotation.importing.formats.table import NumberedCells, Row, Table, table_of
from annotation.importing.formats.unpacking import refusing_damage
from annotation.importing.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from annotation.importing.options import Options
from annotation.importing.records import Notes

LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


class SheetNeeded(Refused):
    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def read_workbook(path: Path, options: Options, notes: Notes) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    with refusing_damage("The workbook"):
        check_workbook_size(path)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = book.sheet_names
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in names
                if options.sheet in ("", name)
            }
    except CalamineError as error:
        raise Refused(f"The workbook is damaged or has a password ({error}).") from None
    if not sheets:
        raise SheetNeeded(f'There is no sheet "{options.sheet}" among {", ".join(names)}.', names)

    tables = {name: table_of(grid_of(sheet), options) for name, sheet in sheets.items() if sheet.height}
    if not tables:
        raise Refused("It is empty.")
    usable = [name for name in tables if find_column("text", tables[name].columns, options.text_column)]
    chosen, *others = usable or tables
    if others:
        listed = ", ".join(usable or tables)
        raise SheetNeeded(f"Several sheets could hold the posts: {listed}. Choose one (--sheet).", names)
    if len(tables) > 1:
        notes.add(f'Only the sheet "{chosen}" was read, since no other has a text column')
    tables[chosen].sheets = names
    return tables[chosen]


def check_workbook_size(path: Path) -> None:
    if not is_zipfile(path):
        return
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise Refused(f"The workbook unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as member:
                last_cell = LAST_CELL.search(member.read(4096))
            if last_cell and column_number(last_cell[1]) * int(last_cell[2]) > MAX_WORKBOOK_CELLS:
                raise Refused(f"A sheet spans more than {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.")


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def grid_of(sheet: Any) -> Iterator[NumberedCells]:
    return enumerate(sheet.iter_rows(preserve_errors=True), start=1)


def read_parquet(path: Path) -> Table:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    def rows() -> Iterator[tuple[str, Row]]:
        try:
            with ParquetFile(path) as file:
                found = (row for batch in file.iter_batches(batch_size=2000) for row in batch.to_pylist())
                for number, row in enumerate(found, start=1):
                    yield f"row {number}", row
        except (ArrowException, OSError, ValueError) as error:
            raise Refused(f"The Parquet file is damaged or cut short ({error}).") from None

    return Table([], rows())
