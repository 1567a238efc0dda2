"""Turning a file's bytes into text."""

import io
import re
from itertools import islice
from typing import IO, Any, TextIO

import chardet

from annotation.errors import Refused
from annotation.importing.options import ENCODINGS, Options
from annotation.importing.records import Notes

# chardet reports ASCII and Latin-1 as Windows-1252, and with them it favours that set over its look-alikes.
CANDIDATES = [*ENCODINGS, "utf_8_sig", "utf_16", "utf_16_be", "utf_32", "ascii", "latin_1"]
DETECTED_BYTES = 16 * 1024**2
OPENING_BYTES = 4 * 1024**2
ACCENTED_WORD = re.compile(r"[A-Za-z]{0,15}[^\0-\x7f\ufeff]\w{0,15}")


def open_text(file: IO[bytes], options: Options, notes: Notes) -> tuple[TextIO, str]:
    """With its opening, which shows how the rest is laid out."""
    start = file.read(DETECTED_BYTES)
    file.seek(0)
    narrowed: dict[str, Any] = {
        "max_bytes": DETECTED_BYTES,
        "include_encodings": CANDIDATES,
        "prefer_superset": True,
    }
    found = options.encoding or chardet.detect(start, compat_names=False, **narrowed)["encoding"]
    if not found:
        raise Refused("It is not text or a known kind of table, or it is damaged. Save it as CSV in UTF-8.")
    # If the start is plain, any accents further on are most likely UTF-8.
    is_plain = start.isascii() and not (options.encoding or found.startswith("utf"))
    encoding = "utf_8" if is_plain else found.replace("-", "_")
    opening = start[:OPENING_BYTES].decode(encoding, "replace")
    if not encoding.startswith("utf"):
        words = (word[0] for word in islice(ACCENTED_WORD.finditer(start.decode(encoding, "replace")), 5))
        notes.add(
            f"The text was read as {ENCODINGS.get(encoding, encoding)}, which gives: {', '.join(words)}. "
            "If that is garbled, choose another character set (--encoding)"
        )
    # Once the admin has named the set, a byte that does not fit it is a damaged character like any other.
    text = io.TextIOWrapper(file, encoding, "surrogateescape" if options.encoding else "strict", newline="")
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text, opening.removeprefix("\ufeff")


def undecodable(error: UnicodeDecodeError) -> Refused:
    before = error.object[: error.start].decode(error.encoding, "ignore")[-40:]
    return Refused(
        f"A character after {before!r} is damaged, cut off or in another set. "
        "Save it as UTF-8, or choose its character set (--encoding)."
    )
