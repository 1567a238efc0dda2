"""Reading dates without guessing. Times without a zone are UTC."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from annotation.errors import Refused
from annotation.importing.cells import as_text
from annotation.importing.columns import shortened
from annotation.importing.options import DATE_ORDERS

THREE_NUMBERS = re.compile(r"(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})(?!\d)[,T\s]*(.*)")
SINCE_1970 = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})")
X_FORMAT = "%a %b %d %H:%M:%S %z %Y"
NO_DATE = ("", "NA", "N/A", "NaN", "NaT", "null", "NULL", "None")


class Dates:
    def __init__(self, order: str, sample: Iterable[Any]) -> None:
        """Without an order, one date such as 27/06/2021 in the sample settles it for the others."""
        self.orders = {order} if order else set(DATE_ORDERS)
        for cell in () if order else sample:
            match = THREE_NUMBERS.fullmatch(cell.strip()) if isinstance(cell, str) else None
            if match and len(match[1]) < 4:
                self.orders = self.orders & readings(match).keys() or self.orders

    def of(self, cell: Any) -> datetime | None:
        text = cell.isoformat() if isinstance(cell, date) else as_text(cell).strip()
        if text in NO_DATE:
            return None
        try:
            moment = self.parse(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError, ArithmeticError, Warning):
            raise Refused(
                f'the date "{shortened(text)}" cannot be read. Write it like 2021-06-27 10:00, '
                "or choose no date column (--date-column none)."
            ) from None

    def parse(self, text: str) -> datetime:
        if since := SINCE_1970.fullmatch(text):
            return datetime.fromtimestamp(float(since[1]) if since[1] else int(since[2]) / 1000, UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if match := THREE_NUMBERS.fullmatch(text):
            written = f"{self.only_reading(match)} {match[4]}".strip()
            with suppress(ValueError):
                return datetime.fromisoformat(written)
            return parse_words(written)
        with suppress(ValueError):
            return datetime.strptime(text, X_FORMAT)
        if not (re.search(r"[A-Za-z]{3}", text) and re.search(r"(?<![-+\d])\d{4}|-[A-Za-z]+-\d{4}", text)):
            raise ValueError("Without a month's name and a whole year, the order of the parts is unknown.")
        if re.search(r"\d/\d+/\d", text):
            raise ValueError("The name is not the month's.")
        return parse_words(text)

    def only_reading(self, match: re.Match[str]) -> date:
        found = readings(match)
        days = {day for order, day in found.items() if order in self.orders or len(match[1]) == 4}
        if len(days) > 1:
            either = " or ".join(f"{day:%d %B %Y}" for day in sorted(days))
            raise Refused(
                f'the date "{shortened(match[0])}" could be {either}. '
                "Choose the order of day and month (--date-order)."
            )
        if not days:
            raise ValueError("There is no such day.")
        return days.pop()


def readings(match: re.Match[str]) -> dict[str, date]:
    found = {}
    for order in DATE_ORDERS:
        parts = dict(zip(order, match.groups(), strict=False))
        if len(parts["y"]) in (2, 4) and len(parts["d"]) <= 2 and len(parts["m"]) <= 2:
            year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
            with suppress(ValueError):
                found[order] = date(year, int(parts["m"]), int(parts["d"]))
    return found


def parse_words(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads "GMT+2" as two hours behind, as POSIX does and people do not.
    text = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", text)
    with warnings.catch_warnings():
        # It only warns about a time zone that it does not know.
        warnings.simplefilter("error")
        first, second = (parser.parse(text, default=datetime(2000 + 4 * n, n, n)) for n in (1, 3))
    if first != second:
        raise ValueError("The day, the month or the year is missing.")
    return first
