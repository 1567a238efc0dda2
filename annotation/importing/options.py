"""What an admin may correct. The page, the API and the command offer the same."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.errors import Refused
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Choice

# In place of a column's name, or as a label's meaning.
NONE = "none"

COLUMN_ROLES = {
    "text": "the posts' text",
    "id": "the posts' ids",
    "label": "the labels",
    "rater": "who gave each label",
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
    date_column: str = ""
    language_column: str = ""
    platform_column: str = ""
    # Columns that each hold one rater's labels.
    per_rater_columns: list[str] = field(default_factory=list)
    # From a value in the file to one of MEANINGS.
    meanings: dict[str, str] = field(default_factory=dict)
    date_order: str = ""
    sheet: str = ""
    encoding: str = ""
    no_header: bool = False
    plain_quotes: bool = False
    keep_first: bool = False
    # For predictions: one record for each row, with only its id and text, even if that is empty.
    every_row: bool = False

    def column_for(self, role: str) -> str:
        return getattr(self, f"{role}_column")


def meanings_in(pairs: Iterable[str]) -> dict[str, str]:
    """From texts such as "maybe=unsure"."""
    meanings = {}
    for pair in pairs:
        value, _, meaning = pair.rpartition("=")
        if not value or meaning not in MEANINGS:
            raise Refused(f"Write a meaning as VALUE=MEANING, with one of {', '.join(MEANINGS)}.")
        meanings[value] = meaning
    return meanings


def without_flags(message: str) -> str:
    """Messages name the command's options, such as "(--sheet)", which mean nothing on a page."""
    return re.sub(r" \(--[\w -]+\)", "", message)
