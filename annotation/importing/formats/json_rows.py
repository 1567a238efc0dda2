"""Finding the posts in JSON values, whichever program wrote them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from annotation.errors import Refused
from annotation.importing.columns import find_column
from annotation.importing.formats import tools, toots, tweets
from annotation.importing.formats.json_values import JsonValues
from annotation.importing.formats.table import Row, Table
from annotation.importing.records import Notes


def read_json(file: TextIO, notes: Notes) -> Table:
    return Table([], placed_rows(file, notes))


def placed_rows(file: TextIO, notes: Notes) -> Iterator[tuple[str, Row]]:
    count = 0
    for line, value in JsonValues(file):
        if isinstance(value, dict) and value and value.keys() <= tweets.NOTICE_KEYS:
            notes.add("Notices from X that hold no post were skipped", f"line {line}")
            continue
        for row in rows_in(value, line):
            count += 1
            yield f"line {line}" if line == count else f"line {line}, post {count}", row


def rows_in(value: Any, line: int) -> Iterator[Row]:
    if isinstance(value, str) and value.startswith('{"'):
        # Scripts often encode a post that was JSON already.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        yield {"text": value}
    elif not isinstance(value, dict):
        raise Refused(f'In line {line}: each post should be a JSON object, such as {{"text": "…"}}.')
    elif "noteTweet" in value:
        raise Refused("It holds only the text of long posts. Zip it together with tweets.js.")
    elif tools.is_label_studio_task(value):
        yield tools.label_studio_row(value)
    elif tools.is_prodigy_task(value):
        yield tools.prodigy_row(value)
    elif tweets.is_page(value):
        yield from tweets.page_rows(value)
    elif len(value) == 1 and isinstance(value.get("tweet"), dict):
        yield tweets.tweet_row(value["tweet"], {})
    elif tweets.is_tweet(value) and "__twarc.version" not in value:
        yield tweets.tweet_row(value, {})
    elif toots.is_status(value):
        yield toots.status_row(value)
    elif isinstance(value.get("text"), str):
        yield flattened(value)
    else:
        yield from wrapped_rows(value, line)


def wrapped_rows(value: Row, line: int) -> Iterator[Row]:
    """An object that may hold the posts rather than be one."""
    text_column = find_column("text", list(value))
    text = value[text_column] if text_column else None
    if isinstance(text, dict) and all(isinstance(column, dict) for column in value.values()):
        # pandas writes one object for each column unless told otherwise.
        for index in text:
            yield {name: column.get(index) for name, column in value.items()}
    elif isinstance(text, list) and is_columns(value, text):
        yield from column_rows(value, line)
    elif value and all(key.isdecimal() and isinstance(item, dict) for key, item in value.items()):
        # Each post is under its id or its row number.
        for key, item in value.items():
            row = tweets.tweet_row(item, {}) if tweets.is_tweet(item) else flattened(item)
            yield tools.without_row_number({"id": key}) | row
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        for cells in value["data"]:
            yield dict(zip(names, cells if isinstance(cells, list) else [], strict=False))
    else:
        yield from listed_rows(value, text, line)


def listed_rows(value: Row, text: Any, line: int) -> Iterator[Row]:
    """The posts in the object's lists or, failing that, the object itself."""
    lists = [items for items in value.values() if isinstance(items, list) and tweets.objects_in(items[:1])]
    of_posts = [items for items in lists if find_column("text", list(items[0]))]
    if isinstance(text, str) or not of_posts:
        yield flattened(value)
        return
    for items in of_posts:
        for item in items:
            yield from rows_in(item, line)


def is_columns(value: Row, texts: list[Any]) -> bool:
    """One list for each column, unlike a single post whose text was split into a list of words."""
    return all(isinstance(column, list) for column in value.values()) and not tweets.objects_in(texts[:1])


def column_rows(columns: Row, line: int) -> Iterator[Row]:
    if len({len(column) for column in columns.values()}) > 1:
        raise Refused(f"In line {line}: the columns' lists differ in length.")
    for cells in zip(*columns.values(), strict=True):
        yield dict(zip(columns, cells, strict=True))


def flattened(item: Row) -> Row:
    """Fields one level down become columns too, such as "user.name"."""
    row = dict(item)
    for name, value in item.items():
        if isinstance(value, dict):
            row.update({f"{name}.{key}": inner for key, inner in value.items()})
    return row
