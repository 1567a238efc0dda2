"""Reading text and ids from cells, however a program or a spreadsheet wrote them."""

import html
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from html.entities import html5
from itertools import islice
from typing import Any

from annotation.codebook.definition import SEPARATOR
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
# What is left of curly quotes and the like, once a program has read them in the wrong set.
CONTROLS = re.compile("[\x80-\x9f]")
BLOCK_TAG = re.compile(r"</?(p|blockquote|pre|ul|ol|h[1-6])\b[^<>]*>", re.IGNORECASE)
LINE_TAG = re.compile(r"<(br|li)\b[^<>]*>", re.IGNORECASE)
ERROR_CELLS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#N/A", "#ERROR!", "#¿NOMBRE?"}
ERROR_NOTE = "{} cell[|s] showed an error such as #NAME?, and [was|were] read as empty"
NO_VALUE = {"", "NA", "N/A", "NaN", "nan", "NaT", "null", "NULL", "None", "\\N"}


def as_text(cell: Any) -> str:
    """Any cell as it would be shown, without the characters that a database cannot store."""
    if isinstance(cell, str):
        # Half of an emoji cannot be encoded.
        return cell if cell.isprintable() else cell.encode(errors="ignore").decode().replace("\0", "")
    if isinstance(cell, Decimal):
        cell = float(cell)
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**EXACT_DIGITS:
        return str(int(cell))
    if isinstance(cell, bytes):
        try:
            return as_text(cell.decode())
        except UnicodeDecodeError:
            raise Refused("a cell holds bytes that are not UTF-8 text.") from None
    return SEPARATOR.join(map(as_text, cell)) if isinstance(cell, list) else as_text(str(cell))


def stored_text(cell: Any) -> str:
    if isinstance(cell, (list, dict)):
        raise Refused("a list or an object stands where a text should. Check the columns.")
    text = as_text(cell)
    if len(text) > MAX_TEXT_LENGTH:
        raise Refused(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}.")
    return text


def clean_text(cell: Any) -> str:
    """The same post reads the same whichever program or system saved it."""
    text = stored_text(cell)
    if text.endswith("</p>") and text.startswith("<p"):
        text = without_tags(text)
    if "&" in text:
        text = ENTITY.sub(decoded_entity, text)
    if not text.isprintable():
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if CONTROLS.search(text):
            from ftfy import fix_encoding

            text = fix_encoding(text)
    return unicodedata.normalize("NFC", text).strip()


def without_tags(markup: str) -> str:
    text = re.sub("<[^<>]*>", "", LINE_TAG.sub("\n", BLOCK_TAG.sub("\n\n", markup)))
    return re.sub("\n{3,}", "\n\n", text).strip()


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
    if text.isdecimal() or (text[:1].isalpha() and text[0] != "x" and text not in NO_VALUE):
        return text
    if ROUNDED_ID.fullmatch(text):
        return None
    if dressed := DRESSED_ID.fullmatch(text):
        return next(filter(None, dressed.groups()))
    return "" if text in NO_VALUE else text


def is_long_number(source_id: str) -> bool:
    return len(source_id) > EXACT_DIGITS + 1 and source_id.isdecimal()


def padded_with_zeros(cells: Iterable[Any]) -> bool:
    """Whether a spreadsheet wrote these ids in full after it had dropped their last digits."""
    long_ids = [cell for cell in map(str, cells) if is_long_number(cell)]
    # One short ending of zeros may be chance.
    endings = "".join(source_id[EXACT_DIGITS:] for source_id in long_ids)
    return len(endings) >= 4 and not endings.strip("0")


def shortened(value: str) -> str:
    """A value from the file, made fit for a one-line message."""
    printable = "".join(character if character.isprintable() else " " for character in value[:60])
    return printable + ("…" if len(value) > 60 else "")


def listed(names: Collection[str]) -> str:
    return ", ".join(map(shortened, islice(names, 30))) + (", …" if len(names) > 30 else "")
