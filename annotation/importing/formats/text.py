"""Turning a file's bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from annotation.errors import Refused
from annotation.importing.options import ENCODINGS, Options
from annotation.importing.records import Notes

# Of those that fit, the first wins: nearly any bytes are valid in the last.
CANDIDATES = ["utf_32", "utf_16", "utf_8", "cp1252"]
SAMPLE_BYTES = 64 * 1024
ADVICE = "Save it as UTF-8, or choose its character set (--encoding)."


@contextmanager
def open_text(path: Path, options: Options, notes: Notes) -> Iterator[TextIO]:
    encoding = options.encoding or encoding_of(path)
    if encoding == "cp1252" and not options.encoding:
        notes.add(f"The text was read as {ENCODINGS[encoding]}. If letters look wrong, choose another set")
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "ignore")[-40:]
        raise Refused(f"A character after {before!r} is damaged or in another set. {ADVICE}") from None


def encoding_of(path: Path) -> str:
    # Posts are full of emoji and slang, so Unicode is never ruled out for looking untidy.
    matches = from_bytes(telling_sample(path), cp_isolation=CANDIDATES, threshold=100, enable_fallback=False)
    fitting = [encoding for match in matches for encoding in match.could_be_from_charset]
    if not fitting:
        raise Refused(f"It is not a text file, or its character set is unknown. {ADVICE}")
    return min(fitting, key=CANDIDATES.index)


def telling_sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, ending between characters."""
    with path.open("rb") as file:
        while (sample := file.read(SAMPLE_BYTES)) and sample.isascii():
            pass
        while not sample[-2:].isascii() and len(sample) < 2 * SAMPLE_BYTES and (more := file.read(2)):
            sample += more
    return sample
