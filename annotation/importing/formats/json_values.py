"""Streaming JSON in all its layouts: one list, one value a line, or values one after another.

The standard decoder is used since it keeps long ids whole and leaves damaged characters for us to refuse.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from annotation.errors import Refused
from annotation.importing.limits import MAX_ITEM_LENGTH

BLOCK_LENGTH = 256 * 1024
# X's archive wraps its list in an assignment.
START = re.compile(r'\s*(window\.YTD\.[\w.]+\s*=\s*)?(?=\{\s*["}]|\[\s*[{\["\]]|"\{\\")')
GAP = re.compile(r"[\s,;\ufeff]*")


class JsonValues:
    """Iterates over (line number, value). An outermost list gives its items one by one."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.decoder = json.JSONDecoder(strict=False)
        self.text = file.read(BLOCK_LENGTH)
        self.position = 0
        self.line = 1
        if start := START.match(self.text):
            self.advance(start.end())

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        in_list = False
        while character := self.next_character():
            if character == ("]" if in_list else "["):
                in_list = not in_list
                self.advance(self.position + 1)
            else:
                yield self.line, self.next_value()
        if in_list:
            raise Refused(f"In line {self.line}: the JSON list never ends, so the file is cut short.")

    def next_character(self) -> str:
        while True:
            if gap := GAP.match(self.text, self.position):
                self.advance(gap.end())
            if self.position < len(self.text) or not self.read_more():
                return self.text[self.position : self.position + 1]

    def next_value(self) -> Any:
        while True:
            try:
                value, end = self.decoder.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                # A value that merely runs past what has been read fails near the end, or in an open string.
                unfinished = error.pos > len(self.text) - 20 or error.msg.startswith("Unterminated")
                if not (unfinished and self.read_more()):
                    line = self.line + self.text.count("\n", self.position, error.pos)
                    raise Refused(f"In line {line}: the JSON is broken or cut short ({error.msg}).") from None
            except (RecursionError, ValueError):
                problem = "the JSON is nested too deeply, or holds a number with thousands of digits"
                raise Refused(f"In line {self.line}: {problem}.") from None
            else:
                self.advance(end)
                return value

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def read_more(self) -> bool:
        unread = len(self.text) - self.position
        if unread >= MAX_ITEM_LENGTH:
            raise Refused(
                f"In line {self.line}: one JSON value has more than {MAX_ITEM_LENGTH:,} characters. "
                "Save the posts as a list, or one to a line."
            )
        more = self.file.read(max(BLOCK_LENGTH, unread))
        if more:
            self.text, self.position = self.text[self.position :] + more, 0
        return bool(more)
