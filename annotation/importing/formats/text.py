"""Turning a file's bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from annotation.errors import Refused
from annotation.importing.columns import shortened
from annotation.importing.options import ENCODINGS, Options
from annotation.importing.records import Notes

# chardet reports ASCII and Latin-1 as Windows-1252, and with them it favours that set over its look-alikes.
CANDIDATES = [*ENCODINGS, "utf_8_sig", "utf_16", "utf_16_be", "utf_32", "ascii", "latin_1"]
# Its wrong guesses at English with a few accents stay below this.
CONFIDENT = 0.2
USUAL = "cp1252"
SAMPLE_BYTES = 16 * 1024
LINE_BYTES = 1024
ADVICE = "Save it as UTF-8, or choose its character set"


@contextmanager
def open_text(path: Path, options: Options, notes: Notes) -> Iterator[TextIO]:
    encoding = options.encoding or encoding_of(telling_lines(path), notes)
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "ignore")[-40:]
        character = f"A character after {before!r}" if before else "A character"
        raise Refused(f"{character} is damaged, cut off or in another set. {ADVICE} (--encoding).") from None


def telling_lines(path: Path) -> bytes:
    """The first line and those that are not plain ASCII, since chardet weighs only the start of its input."""
    with path.open("rb") as file:
        sample = file.readline(LINE_BYTES)
        while len(sample) < SAMPLE_BYTES and (line := file.readline(LINE_BYTES)):
            if not line.isascii() or b"\0" in line:
                sample += line
    return sample[:SAMPLE_BYTES]


def encoding_of(sample: bytes, notes: Notes) -> str:
    guess = chardet.detect(
        sample, include_encodings=CANDIDATES, prefer_superset=True, compat_names=False, no_match_encoding=None
    )
    encoding = (guess["encoding"] or "").replace("-", "_")
    if encoding.startswith("utf"):
        return encoding
    if encoding not in ENCODINGS:
        raise Refused(
            "It is not text, Excel or Parquet, or it is damaged or in an unknown character set. "
            "Save it as CSV in UTF-8."
        )
    if not sample.isascii():
        refuse_if_doubtful(sample, encoding, guess["confidence"])
        notes.add(f"The text was read as {ENCODINGS[encoding]}")
    return encoding


def refuse_if_doubtful(sample: bytes, encoding: str, confidence: float) -> None:
    """Nearly any bytes are valid in the older sets, so a wrong guess would garble posts without an error."""
    from ftfy import fix_encoding

    text = sample.decode(encoding, "ignore")
    if fix_encoding(text) != text:
        raise Refused(f"Part of it is UTF-8, and part is damaged or in another set. {ADVICE} (--encoding).")
    if confidence >= CONFIDENT:
        return
    for word in sample.split():
        guessed, usual = word.decode(encoding, "replace"), word.decode(USUAL, "replace")
        if guessed != usual:
            raise Refused(
                f'Its character set is unclear: it says "{shortened(guessed)}" in {ENCODINGS[encoding]}, '
                f'but "{shortened(usual)}" in {ENCODINGS[USUAL]}. '
                f"Choose the right set (--encoding {encoding} or {USUAL}). "
                "If neither is right, it is in another set, or is damaged UTF-8."
            )
