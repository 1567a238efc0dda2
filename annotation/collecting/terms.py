"""What each service charges and allows, and what one page of its answers holds."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from annotation.importing.records import Record
from annotation.models import Collection


@dataclass(frozen=True)
class Terms:
    smallest_page: int
    largest_page: int
    dollars_per_post: Decimal


TERMS: dict[str, Terms] = {
    Collection.Source.X: Terms(10, 100, Decimal("0.005")),
    Collection.Source.MASTODON: Terms(1, 40, Decimal(0)),
}


@dataclass(frozen=True)
class Page:
    # Newest first.
    records: list[Record]
    # As the service's `since_id` wants it.
    newest_id: str
    # Empty on the last page.
    cursor: str


class TryLater(Exception):
    """A request failed in a way that may pass. The message is for the user."""

    def __init__(self, message: str, *, at: datetime | None = None, maybe_charged: bool = False) -> None:
        super().__init__(message)
        self.at = at
        self.maybe_charged = maybe_charged


def cost_of(collection: Collection, posts: int) -> Decimal:
    """In dollars, rounded up to the cent."""
    return (TERMS[collection.source].dollars_per_post * posts).quantize(Decimal("0.01"), "ROUND_UP")
