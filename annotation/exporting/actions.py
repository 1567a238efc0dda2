from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from django.utils.text import slugify

from annotation.exporting.excel import write_excel
from annotation.exporting.parquet import write_parquet
from annotation.exporting.table import Selection, Table
from annotation.exporting.text_formats import write_arff, write_csv, write_jsonl, write_label_studio
from annotation.log import log_action
from annotation.models import Member, Study


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    content_type: str
    write: Callable[[Table], Iterator[bytes]]


EXCEL_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
CSV_TYPE = "text/csv; charset=utf-8"
FORMATS = {
    "xlsx": Format("Excel", ".xlsx", EXCEL_TYPE, write_excel),
    "csv": Format("CSV", ".csv", CSV_TYPE, partial(write_csv, for_spreadsheets=True)),
    "exact-csv": Format("Exact CSV", ".csv", CSV_TYPE, partial(write_csv, for_spreadsheets=False)),
    "jsonl": Format("JSON Lines", ".jsonl", "application/jsonl; charset=utf-8", write_jsonl),
    "parquet": Format("Parquet", ".parquet", "application/vnd.apache.parquet", write_parquet),
    "arff": Format("ARFF", ".arff", "text/plain; charset=utf-8", write_arff),
    "label-studio": Format("Label Studio", ".json", "application/json", write_label_studio),
}


@dataclass(frozen=True)
class Download:
    name: str
    content_type: str
    blocks: Iterator[bytes]

    @classmethod
    def started(cls, name: str, content_type: str, blocks: Iterator[bytes]) -> Download:
        """Whatever can be refused up front is refused here, before a byte is sent."""
        first = next(blocks, b"")

        def all_blocks() -> Iterator[bytes]:
            yield first
            yield from blocks

        return cls(name, content_type, all_blocks())


def export_study(*, study: Study, by: Member | None, format: str, selection: Selection) -> Download:
    chosen = FORMATS[format]
    if format == "arff":
        selection = replace(selection, features=True)
    blocks = chosen.write(Table(study, selection, by))
    download = Download.started(file_name(study.name, chosen.suffix), chosen.content_type, blocks)
    log_action(study, by, f"Exported the posts as {chosen.title}")
    return download


def file_name(title: str, suffix: str) -> str:
    return (slugify(title.replace(".", "-"), allow_unicode=True) or "xenoweb") + suffix
