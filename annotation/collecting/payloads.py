"""From a post as its service sends it to a record. Nothing about its author is kept."""

from datetime import datetime
from typing import Any

from django.utils.dateparse import parse_datetime

from annotation.importing.cells import clean_text
from annotation.importing.layouts.platforms import status_text
from annotation.importing.layouts.x import tweet_row
from annotation.importing.limits import MAX_ID_LENGTH, MAX_TEXT_LENGTH
from annotation.importing.records import Record

MAX_LANGUAGE_LENGTH = 20


def tweet_record(tweet: dict[str, Any]) -> Record:
    row = tweet_row(tweet, included={})
    return Record(
        source_id=storable(row["id"], MAX_ID_LENGTH),
        text=clean_text(storable(row["text"], MAX_TEXT_LENGTH)),
        language=storable(row["lang"], MAX_LANGUAGE_LENGTH),
        posted_at=parse_datetime(row["created_at"] or ""),
    )


def status_record(status: Any) -> Record:
    status = status.get("reblog") or status
    if not isinstance(status["content"], str):
        raise TypeError("A status has its content as text.")
    posted_at = status.get("created_at")
    return Record(
        source_id=storable(status["uri"], MAX_ID_LENGTH),
        text=storable(status_text(status), MAX_TEXT_LENGTH),
        language=storable(status.get("language"), MAX_LANGUAGE_LENGTH),
        posted_at=posted_at if isinstance(posted_at, datetime) else None,
    )


def storable(value: Any, limit: int) -> str:
    """A file with a broken character is refused and corrected. Nobody can correct a page that is paid for."""
    return str(value or "").replace("\0", "").encode(errors="replace").decode()[:limit]
