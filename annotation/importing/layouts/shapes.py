"""Looking into JSON that may have any shape."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from annotation.errors import Refused
from annotation.importing.formats.table import Row
from annotation.importing.limits import MAX_DEPTH
from annotation.importing.records import Notes

# A tool's own ids start at 1 in every project, so they say nothing about a post.
ROW_NUMBER_DIGITS = 9
# Of a list of objects, so many become columns: `media.0.url` and so on.
ITEMS_SPREAD = 5


@dataclass
class Source:
    """What a layout may need beyond one item."""

    notes: Notes
    place: str = ""
    is_csv: bool = False
    # The file's name, if it is one of several in an archive.
    member: str = ""
    # From files beside this one: tweets that others refer to by id, and long posts by their second.
    tweets: dict[str, Row] = field(default_factory=dict)
    long_posts: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))


def inner(item: Any, *paths: str) -> Any:
    """The first value that is there, at the end of one of these dotted paths."""
    for path in paths:
        value = item
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value not in (None, ""):
            return value
    return None


def objects_in(value: Any) -> list[Row]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def object_in(value: Any) -> Row:
    return next(iter(objects_in(value)), {})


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


def nested(row: Row) -> Row:
    """A platform's object again, after pandas or R has saved it as a table. R writes NA for nothing."""
    item: Row = {}
    for name, cell in row.items():
        *parents, last = name.split(".", MAX_DEPTH)
        holder = item
        for parent in parents:
            if holder.get(parent) is None:
                holder[parent] = {}
            holder = holder[parent]
            if not isinstance(holder, dict):
                holder, last = item, name
                break
        holder.setdefault(last, None if cell in ("", "NA") else cell)
    return item


def without(item: Row, names: str) -> Row:
    gone = names.split()
    return {name: value for name, value in item.items() if name not in gone}


def without_row_number(row: Row) -> Row:
    number = str(row.get("id"))
    return without(row, "id") if number.isdecimal() and len(number) <= ROW_NUMBER_DIGITS else row
