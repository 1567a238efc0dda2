"""X's archive cuts long posts short in tweets.js, and keeps their whole text in note-tweet.js."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TextIO

from annotation.importing.dates import Dates
from annotation.importing.formats.json_values import JsonValues
from annotation.importing.formats.table import Row
from annotation.importing.formats.tweets import inner

# A reply starts with the names that it answers, and only in tweets.js.
CUT_TEXT = re.compile(r"((?:@\w+ )*+)(.+)…(?: https://t\.co/\w+)*", re.DOTALL)
LINKS_AND_SPACES = re.compile(r"https?://\S+|\s")
# The two files share no id, and their times for one post can differ a little.
SECONDS_APART = (0, -1, 1, -2, 2)


class LongPosts:
    def __init__(self) -> None:
        self.by_second: dict[int, list[str]] = defaultdict(list)
        self.dates = Dates("", ())

    def read(self, file: TextIO) -> None:
        for _, item in JsonValues(file):
            text = inner(item, "noteTweet", "core", "text")
            if isinstance(text, str) and (written := self.dates.of(inner(item, "noteTweet", "createdAt"))):
                self.by_second[int(written.timestamp())].append(text)

    def completed(self, rows: Iterator[tuple[str, Row]]) -> Iterator[tuple[str, Row]]:
        if not self.by_second:
            return rows
        return ((place, row | {"text": self.whole_text(row)}) for place, row in rows)

    def whole_text(self, row: Row) -> Any:
        text = row.get("text")
        cut = CUT_TEXT.fullmatch(text) if isinstance(text, str) else None
        if cut and (written := self.dates.of(row.get("created_at"))):
            names, start = cut[1], letters_of(cut[2])
            for whole in self.written_about(written):
                if letters_of(whole).startswith(letters_of(names) + start):
                    return whole
                if letters_of(whole).startswith(start):
                    return names + whole
        return text

    def written_about(self, moment: datetime) -> Iterator[str]:
        for seconds in SECONDS_APART:
            yield from self.by_second.get(int(moment.timestamp()) + seconds, ())


def letters_of(text: str) -> str:
    return LINKS_AND_SPACES.sub("", html.unescape(text))
