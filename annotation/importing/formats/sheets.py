"""Workbooks, Parquet, SPSS and Stata. Their libraries load only when such a file comes."""

import re
from collections.abc import Iterator
from itertools import count
from math import prod
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from annotation.errors import Refused
from annotation.importing.cells import ERROR_NOTE
from annotation.importing.formats.table import NumberedCells, Row, Table, table_of
from annotation.importing.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from annotation.importing.names import find_column
from annotation.importing.options import Options
from annotation.importing.records import Notes

LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,9})"')
# By how the file starts. Stata's older files start with their version.
STATISTICS = re.compile(rb"(?P<sav>\$FL[23]@)|(?P<dta><stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00)")


def read_workbook(file: IO[bytes], options: Options, notes: Notes, names: list[str]) -> Iterator[Table]:
    """Adds the sheets' names to `names`, also when it has to ask which to read."""
    from python_calamine import CalamineError, CalamineWorkbook

    check_workbook_size(file)
    file.seek(0)
    wanted = options.sheet.split("/") if options.sheet else []
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            names += (titles := book.sheet_names)
            if missing := [name for name in wanted if name not in titles]:
                raise Refused(f'There is no sheet "{missing[0]}" among {", ".join(titles)}.')
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted or titles
            }
    except CalamineError as error:
        raise Refused(f"The workbook is damaged or has a password ({error}).") from None
    tables = {
        name: table_of(grid_of(sheet, notes), options) for name, sheet in sheets.items() if sheet.height
    }
    with_text = [
        name for name, table in tables.items() if find_column("text", table.columns, options.text_column)
    ]
    chosen = list(tables) if wanted else with_text or list(tables)
    if len(chosen) > 1 and not wanted:
        raise Refused(
            f"Several sheets could hold the posts: {', '.join(chosen)}. Choose one or more (--sheet)."
        )
    for name in titles:
        if name not in chosen and (name in tables or name not in sheets):
            notes.add(f'The sheet "{name}" was not read{"" if wanted else ", since it has no text column"}')
    for name in chosen:
        yield tables[name]._replace(sheet=name if len(chosen) > 1 else "")


def check_workbook_size(file: IO[bytes]) -> None:
    from xlsxwriter.utility import xl_cell_to_rowcol

    if not is_zipfile(file):
        return
    with ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise Refused(f"The workbook unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as member:
                last_cell = LAST_CELL.search(member.read(4096))
            if (
                last_cell
                and prod(n + 1 for n in xl_cell_to_rowcol(last_cell[1].decode())) > MAX_WORKBOOK_CELLS
            ):
                raise Refused(f"A sheet spans more than {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.")


def grid_of(sheet: Any, notes: Notes) -> Iterator[NumberedCells]:
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), start=1):
        for place in (place for place, cell in enumerate(cells) if type(cell).__name__ == "CellError"):
            notes.add(ERROR_NOTE, f"row {number}")
            cells[place] = ""
        yield number, cells


def parquet_rows(file: IO[bytes]) -> Iterator[Row]:
    """A text that a million rows share is stored once, and has to stay one text in memory too."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    def cells(column: Any) -> list[Any]:
        if not pa.types.is_dictionary(column.type):
            return column.to_pylist()
        values = column.dictionary.to_pylist()
        return [None if place is None else values[place] for place in column.indices.to_pylist()]

    try:
        metadata = ParquetFile(file).metadata
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        if any(group.total_byte_size > MAX_WORKBOOK_BYTES for group in groups):
            raise Refused(
                f"A row group unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save smaller ones."
            )
        leaves = [metadata.schema.column(place).path for place in range(metadata.num_columns)]
        # Texts inside lists and objects are copied for each row, so fewer rows are read at once.
        size = 20 if any("." in leaf for leaf in leaves) else 2000
        for batch in ParquetFile(file, read_dictionary=leaves).iter_batches(batch_size=size):
            for values in zip(*map(cells, batch.columns), strict=True):
                yield dict(zip(batch.schema.names, values, strict=True))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Refused(f"The Parquet file is damaged or cut short ({error}).") from None


def statistics_rows(file: IO[bytes], kind: str) -> Iterator[Row]:
    """A code comes as its value label, such as "Yes" for 2."""
    import pyreadstat

    read, size = getattr(pyreadstat, f"read_{kind}"), 50_000
    for start in count(0, size):
        file.seek(0)
        try:
            columns, about = read(file, output_format="dict", row_offset=start, row_limit=size)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            raise Refused(f"The SPSS or Stata file is damaged or cut short ({error}).") from None
        for name, labels in about.variable_value_labels.items():
            columns[name] = [labels.get(code, code) for code in columns[name]]
        rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        yield from rows
        if len(rows) < size:
            return
