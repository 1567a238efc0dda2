"""Reading text and ids from cells, however a program or a spreadsheet wrote them."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable
from html.entities import html5
from typing import Any

from annotation.errors import Refused
from annotation.importing.limits import MAX_ID_LENGTH, MAX_TEXT_LENGTH

# Without its semicolon, "&copy" is more likely a part of a link.
ENTITY = re.compile(r"&#(5[56]\d{3});&#(5[67]\d{3});|&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
ROUNDED_ID = re.compile(
    r"\d(?:[.,]\d+)?[eE]\+\d\d|\d[.,]\d+[eE]\d\d|\d{16,}[.,]0+|\d{1,3}(?:[.,\s]\d{3}){5,}"
)
# What people and rtweet write so that a spreadsheet keeps an id, and what pandas adds to whole numbers.
DRESSED_ID = re.compile(r"'(\d+)|=\"(\d+)\"|(\d+)\.0|x(\d{16,})")
# A spreadsheet keeps this many digits of a number.
EXACT_DIGITS = 15


def as_text(cell: Any) -> str:
    """Any cell as it would be shown, provided that a database can store it."""
    if isinstance(cell, str):
        if "\0" in cell:
            raise Refused("there is a NUL character, which is a sign of a damaged file.")
        if not cell.isascii():
            try:
                cell.encode()
            except UnicodeEncodeError:
                raise Refused(
                    "there is half of a character (a lone surrogate), as when an emoji is cut."
                ) from None
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**EXACT_DIGITS:
        return str(int(cell))
    if isinstance(cell, bytes):
        try:
            return as_text(cell.decode())
        except UnicodeDecodeError:
            raise Refused("a cell holds bytes that are not UTF-8 text.") from None
    if isinstance(cell, list | dict):
        raise Refused("a list or an object stands where one value should. Check the columns.")
    if type(cell).__name__ == "CellError":
        raise Refused(f"a cell shows the error {cell.value}. A text that starts with = or - can cause this.")
    return str(cell)


def stored_text(cell: Any) -> str:
    text = as_text(cell)
    if len(text) > MAX_TEXT_LENGTH:
        raise Refused(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}.")
    return text


def clean_text(cell: Any) -> str:
    """The same post reads the same whichever program or system saved it."""
    text = stored_text(cell)
    if "&" in text:
        text = ENTITY.sub(decoded_entity, text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def decoded_entity(match: re.Match[str]) -> str:
    if match[1]:
        # Some programs write an emoji as its two UTF-16 halves.
        halves = chr(int(match[1])) + chr(int(match[2]))
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return html.unescape(match[0]) if match[3].startswith("#") else html5.get(f"{match[3]};", match[0])


def id_text(cell: Any) -> str:
    text = as_text(cell)
    if len(text) > MAX_ID_LENGTH:
        raise Refused(f"the id has more than {MAX_ID_LENGTH:,} characters. Check the columns.")
    return text


def clean_id(cell: Any) -> str | None:
    """An empty string if there is no id, and None if it has lost digits."""
    text = id_text(cell).strip()
    if text.isdecimal():
        return text
    if ROUNDED_ID.fullmatch(text):
        return None
    if dressed := DRESSED_ID.fullmatch(text):
        return next(filter(None, dressed.groups()))
    return "" if text in ("NA", "N/A", "NaN", "nan", "null", "NULL", "None") else text


def is_long_number(source_id: str) -> bool:
    return len(source_id) > EXACT_DIGITS + 1 and source_id.isdecimal()


def padded_with_zeros(cells: Iterable[Any]) -> bool:
    """Whether a spreadsheet wrote these ids in full after it had dropped their last digits."""
    long_ids = [cell for cell in map(str, cells) if is_long_number(cell)]
    # One short ending of zeros may be chance.
    endings = "".join(source_id[EXACT_DIGITS:] for source_id in long_ids)
    return len(endings) >= 4 and not endings.strip("0")
