"""Finding the posts in JSON values, whichever program wrote them."""

from collections.abc import Iterator
from typing import Any, TextIO

from annotation.errors import Refused
from annotation.importing.columns import find_column
from annotation.importing.formats import tools, tweets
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
        return
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        for cells in value["data"]:
            yield dict(
                zip(map(str, value["columns"]), cells if isinstance(cells, list) else [], strict=False)
            )
        return
    lists = [items for items in value.values() if isinstance(items, list) and tweets.objects_in(items[:1])]
    of_posts = [items for items in lists if find_column("text", list(items[0]))]
    if isinstance(text, str) or not of_posts:
        yield flattened(value)
        return
    for items in of_posts:
        for item in items:
            yield from rows_in(item, line)


def flattened(item: Row) -> Row:
    """Fields one level down become columns too, such as "user.name"."""
    row = dict(item)
    for name, value in item.items():
        if isinstance(value, dict):
            row.update({f"{name}.{key}": inner for key, inner in value.items()})
    return row
