"""Finding the posts in JSON values, and laying each out as a row with dotted column names."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from annotation.errors import Refused
from annotation.exporting.columns import is_own
from annotation.importing.formats.table import Row
from annotation.importing.layouts.known import layout_of
from annotation.importing.layouts.shapes import objects_in, without_row_number
from annotation.importing.limits import MAX_DEPTH
from annotation.importing.names import find_column

# Of a list of objects, so many become columns: `media.0.url` and so on.
ITEMS_SPREAD = 5


def posts_in(value: Any, text_column: str, is_whole_file: bool = False) -> Iterator[Row]:
    if isinstance(value, str) and value.startswith('{"'):
        # Scripts often encode a post that was JSON already.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        yield {"text": value}
    elif isinstance(value, list) and not any(isinstance(item, list) for item in value):
        for item in value:
            yield from posts_in(item, text_column)
    elif not isinstance(value, dict):
        raise Refused('Each post should be a JSON object, such as {"text": "…"}.')
    elif isinstance(value.get(text_column or "text"), str) or is_known(value) or is_own(value):
        yield value
    else:
        yield from wrapped_posts(value, text_column, is_whole_file)


def wrapped_posts(value: Row, text_column: str, is_whole_file: bool) -> Iterator[Row]:
    """An object that may hold the posts rather than be one."""
    texts = value.get(find_column("text", list(value), text_column) or "")
    if (
        isinstance(texts, dict)
        and all(isinstance(column, dict) for column in value.values())
        and "0" in texts
    ):
        # pandas writes one object for each column unless told otherwise.
        yield from ({name: column.get(index) for name, column in value.items()} for index in texts)
    elif (
        isinstance(texts, list)
        and all(isinstance(column, list) for column in value.values())
        and not objects_in(texts)
    ):
        if len(set(map(len, value.values()))) > 1:
            raise Refused("The columns' lists differ in length.")
        yield from (dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True))
    elif value and all(
        any(map(str.isdecimal, key)) and isinstance(item, dict) for key, item in value.items()
    ):
        # Each post is under its id or its row number.
        yield from (without_row_number({"id": key}) | item for key, item in value.items())
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        yield from (
            dict(zip(names, cells, strict=False)) for cells in value["data"] if isinstance(cells, list)
        )
    else:
        lists = [] if isinstance(texts, str) or text_column in flattened(value) else list(lists_in(value))
        of_posts = [items for items in lists if is_known(items[0]) or has_text(items[0], text_column)]
        if is_whole_file and lists and not of_posts:
            of_posts = [max(lists, key=len)]
        yield from [item for items in of_posts for item in items] or [value]


def is_known(item: Row) -> bool:
    return (layout := layout_of(item)) is not None and bool(layout.name)


def lists_in(value: Row, depth: int = 0) -> Iterator[list[Row]]:
    for inner in value.values():
        if isinstance(inner, dict) and depth < MAX_DEPTH:
            yield from lists_in(inner, depth + 1)
        elif isinstance(inner, list) and (objects := objects_in(inner)):
            yield objects


def has_text(item: Row, text_column: str) -> bool:
    names = list(flattened(item))
    return text_column in names or bool(find_column("text", [name.rpartition(".")[2] for name in names]))


def flattened(item: Row, prefix: str = "", depth: int = 0) -> Row:
    if depth > MAX_DEPTH:
        raise Refused("The JSON is nested too deeply.")
    row = {}
    for name, value in item.items():
        if type(value) is list and value and isinstance(value[0], dict | list):
            value = dict(enumerate(value[:ITEMS_SPREAD]))
        if type(value) is dict:
            row.update(flattened(value, f"{prefix}{name}.", depth + 1))
        else:
            row[f"{prefix}{name}"] = value
    return row
