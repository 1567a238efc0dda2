"""What an admin may correct. The page, the API and the command offer the same."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from annotation.errors import Refused
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Choice

# In place of a column's name, or as a label's meaning.
NONE = "none"

COLUMN_ROLES = {
    "text": "the posts' text",
    "id": "the posts' ids",
    "label": "the labels",
    "rater": "who gave each label",
    "group": "each rater's group",
    "context": "the post that each one answers or quotes",
    "date": "the posts' dates",
    "language": "the posts' language",
    "platform": "the posts' platform",
}
MEANINGS = {
    XENOPHOBIC: "Xenophobic",
    NON_XENOPHOBIC: "Non-xenophobic",
    Choice.UNSURE.value: "Unsure",
    NONE: "No label",
}
DATE_ORDERS = {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
ENCODINGS = {
    "utf_8": "Unicode (UTF-8)",
    "utf_16_le": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp932": "Japanese (Windows)",
    "cp949": "Korean (Windows)",
    "gb18030": "Chinese (simplified)",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Whatever is left empty is worked out from the file."""

    text_column: str = ""
    id_column: str = ""
    label_column: str = ""
    rater_column: str = ""
    group_column: str = ""
    context_column: str = ""
    date_column: str = ""
    language_column: str = ""
    platform_column: str = ""
    # Columns that each hold one rater's labels.
    per_rater_columns: list[str] = field(default_factory=list)
    # From a value in the file to one of MEANINGS.
    meanings: dict[str, str] = field(default_factory=dict)
    # For a column, whether to keep it as a field.
    keep: dict[str, bool] = field(default_factory=dict)
    # For a column, the question that it answers. One that the codebook lacks is added to it.
    questions: dict[str, str] = field(default_factory=dict)
    # By question, from a value in the file to an option.
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    date_order: str = ""
    # Several are joined by a slash, which no sheet's name can have.
    sheet: str = ""
    encoding: str = ""
    no_header: bool = False
    plain_quotes: bool = False
    keep_first: bool = False
    # For predictions: one record for each row, with its id, text and cells, even if that is empty.
    every_row: bool = False

    def column_for(self, role: str) -> str:
        return getattr(self, f"{role}_column")


def options_from(
    *,
    means: Iterable[str] = (),
    keep_columns: Iterable[str] = (),
    drop_columns: Iterable[str] = (),
    question_columns: Iterable[str] = (),
    answers: Iterable[str] = (),
    sheet: Iterable[str] = (),
    **plain: Any,
) -> Options:
    """From what the command and the API take, such as "maybe=unsure" and "offensive:No=0"."""
    options = Options(sheet="/".join(sheet), **{name: value for name, value in plain.items() if value})
    options.keep.update(dict.fromkeys(keep_columns, True) | dict.fromkeys(drop_columns, False))
    for value, _, meaning in (pair.rpartition("=") for pair in means):
        if not value or meaning not in MEANINGS:
            raise Refused(f"Write a meaning as VALUE=MEANING, with one of {', '.join(MEANINGS)}.")
        options.meanings[value] = meaning
    for column, _, question in (pair.partition("=") for pair in question_columns):
        options.questions[column] = question or column
    for pair in answers:
        if not (parts := re.fullmatch("(.+?):(.+)=(.+)", pair)):
            raise Refused("Write an answer as QUESTION:VALUE=OPTION.")
        options.answers.setdefault(parts[1], {})[parts[2]] = parts[3]
    return options


def without_flags(message: str) -> str:
    """Messages name the command's options, such as "(--sheet)", which mean nothing on a page."""
    return re.sub(r" \(--.*?\)(?=[.,: ]|$)", "", message)
