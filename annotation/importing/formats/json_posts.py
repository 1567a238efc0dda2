"""Finding the posts in JSON values, however a program has wrapped them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from annotation.errors import Refused
from annotation.importing.formats.table import Row
from annotation.importing.layouts.known import layout_of
from annotation.importing.layouts.shapes import flattened, object_in, objects_in, without_row_number
from annotation.importing.limits import MAX_DEPTH
from annotation.importing.names import find_column, last_part


def json_posts(values: Iterator[tuple[str, Any]], text_column: str) -> Iterator[tuple[str, Row]]:
    head, count = list(islice(values, 2)), 0
    for line, value in chain(head, values):
        for item in posts_in(value, text_column, is_whole_file=len(head) == 1):
            count += 1
            yield line if item is value and line else f"{line}, post {count}".lstrip(", "), item


def posts_in(value: Any, text_column: str, is_whole_file: bool = False) -> list[Row]:
    if isinstance(value, str) and value.startswith('{"'):
        # Scripts often encode a post that was JSON already.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        return [{"text": value}]
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return [post for item in value for post in posts_in(item, text_column)]
    if not isinstance(value, dict):
        raise Refused('Each post should be a JSON object, such as {"text": "…"}.')
    if isinstance(value.get(text_column or "text"), str) or layout_of(value).name:
        return [value]
    return wrapped_posts(value, text_column, is_whole_file)


def wrapped_posts(value: Row, text_column: str, is_whole_file: bool) -> list[Row]:
    """An object that may hold the posts rather than be one."""
    texts, kinds = (
        value.get(find_column("text", list(value), text_column) or ""),
        set(map(type, value.values())),
    )
    if kinds == {dict} and texts and all(map(str.isdecimal, texts)):
        # pandas writes one object for each column unless told otherwise.
        return [{name: column.get(index) for name, column in value.items()} for index in texts]
    if kinds == {list} and texts is not None and not objects_in(texts):
        if len(set(map(len, value.values()))) > 1:
            raise Refused("The columns' lists differ in length.")
        return [dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True)]
    if kinds == {dict} and all(any(map(str.isdecimal, key)) for key in value):
        # Each post is under its id or its row number.
        return [without_row_number({"id": key}) | item for key, item in value.items()]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, cells, strict=False)) for cells in value["data"] if isinstance(cells, list)]
    if layout_of(thread := object_in(value.get("thread"))).name == "Bluesky":
        return [thread]
    lists = {} if isinstance(texts, str) or text_column in flattened(value) else dict(lists_in(value))
    of_posts = [
        name for name, [first, *_] in lists.items() if layout_of(first).name or has_text(first, text_column)
    ]
    if len(of_posts) > 1:
        # Their names may be all that tells the classes, the places or the splits apart.
        return [{"list": name} | item for name in of_posts for item in lists[name]]
    if of_posts:
        return lists[of_posts[0]]
    return max(lists.values(), key=len) if is_whole_file and lists else [value]


def lists_in(value: Row, path: str = "", depth: int = 0) -> Iterator[tuple[str, list[Row]]]:
    for name, inner in value.items():
        if isinstance(inner, dict) and depth < MAX_DEPTH:
            yield from lists_in(inner, f"{path}{name}.", depth + 1)
        elif isinstance(inner, list) and (objects := objects_in(inner)):
            yield f"{path}{name}", objects


def has_text(item: Row, text_column: str) -> bool:
    names = list(flattened(item))
    return text_column in names or bool(find_column("text", list(map(last_part, names))))
