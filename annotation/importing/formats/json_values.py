"""The values in a JSON file, one at a time: a value on each line, the items of a list, or pages of posts."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any, TextIO

import ijson

from annotation.errors import Refused
from annotation.importing.limits import MAX_DEPTH, MAX_ITEM_LENGTH

# X's archive wraps its list in an assignment.
START = re.compile(r'\s*(?:window\.YTD\.[\w.]+\s*=\s*)?(?=\{\s*["}]|\[\s*[{\["\]]|"\{\\")')
# What Python writes and JSON does not allow: half of an emoji, and NaN. Other escapes are passed over.
NOT_JSON = re.compile(
    r'\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)|(?<=[^\\]":) ?(NaN|-?Infinity)'
)
DECODER = json.JSONDecoder(strict=False)
TOO_LARGE = f"one JSON value has more than {MAX_ITEM_LENGTH:,} characters. Save one post to a line."


def json_values(file: TextIO, opening: str) -> Iterator[tuple[str, Any]]:
    """Each with its line, where it has one of its own. `opening` is the start of what is left to read."""
    skipped = START.match(opening)
    opening = opening[len(file.read(skipped.end() if skipped else 0)) :]
    try:
        DECODER.decode(re.split("[\r\n]", opening, maxsplit=1)[0].rstrip(",; "))
    except ValueError, RecursionError:
        return (("", value) for value in streamed(file, opening))
    return by_line(file)


def by_line(file: TextIO) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_ITEM_LENGTH), ""), start=1):
        try:
            if content := line.strip(",;\ufeff\x1a \t\r\n"):
                yield f"line {number}", DECODER.decode(content)
        except (ValueError, RecursionError) as error:
            problem = (
                f"the JSON is broken, cut short or nested too deeply ({getattr(error, 'msg', 'no more')})."
            )
            raise Refused(
                f"In line {number}: {TOO_LARGE if len(line) == MAX_ITEM_LENGTH else problem}"
            ) from None


def streamed(file: TextIO, opening: str) -> Iterator[Any]:
    prefix, around = list_of_posts(opening)
    source, count = Mended(file), 0
    try:
        for count, value in enumerate(ijson.items(source, prefix, multiple_values=True), start=1):  # noqa: B007
            source.since_a_value = 0
            # Telegram's messages need their chat's id.
            yield around | {"messages": [value]} if prefix == "messages.item" else value
    except (ijson.JSONError, ArithmeticError, SystemError) as error:
        cause = " ".join(str(error).replace("(right here)", "").split()).strip(" -^")[:150]
        raise Refused(f"After {count:,} values, the JSON is broken or cut short ({cause}).") from None


def list_of_posts(opening: str) -> tuple[str, dict[str, Any]]:
    """Where to stream from. An object too large to hold gives its fullest list, with the values around it."""
    if opening.startswith("["):
        return "item", {}
    starts: Counter[str] = Counter()
    around = {}
    with suppress(ijson.JSONError, ArithmeticError, SystemError):
        for prefix, event, value in ijson.parse(Mended(io.StringIO(opening))):
            if (prefix, event) == ("", "end_map"):
                return "", {}
            if event == "start_map" and prefix.endswith(".item") and prefix.count(".item") == 1:
                starts[prefix] += 1
            elif event in ("string", "number") and "." not in prefix:
                around[prefix] = value
    return next(chain(dict(starts.most_common(1)), [""])), around


class Mended:
    def __init__(self, file: TextIO) -> None:
        self.file, self.rest = file, ""
        self.since_a_value = self.depth = self.quotes = 0

    def read(self, size: int) -> bytes:
        """Up to a comma, so that nothing to mend is cut in two."""
        text, more = self.rest, ""
        while size and "," not in more and (more := self.file.read(max(size, len(text)))):
            text += more
            self.since_a_value += len(more)
            if self.since_a_value > MAX_ITEM_LENGTH:
                raise Refused(f"In it, {TOO_LARGE}")
        end = text.rfind(",") + 1 if more else len(text)
        text, self.rest = text[:end], text[end:]
        self.check_depth(text)
        # Half of an emoji becomes a NUL, which is then dropped and counted like any other.
        return NOT_JSON.sub(lambda odd: r"\u0000" if odd[1] else "null" if odd[2] else odd[0], text).encode(
            errors="ignore"
        )

    def check_depth(self, text: str) -> None:
        """ijson's memory grows with the square of the depth."""
        pieces = re.sub(r"\\.", "", text).split('"')
        brackets = re.findall(r"[][{}]", "".join(pieces[self.quotes % 2 :: 2]))
        depths = list(accumulate((1 if bracket in "[{" else -1 for bracket in brackets), initial=self.depth))
        self.depth, self.quotes = depths[-1], self.quotes + len(pieces) - 1
        if max(depths) > MAX_DEPTH:
            raise Refused(f"The JSON is nested too deeply, past {MAX_DEPTH} levels.")
