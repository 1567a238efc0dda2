"""Reading dates without guessing. Times without a zone are UTC."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import product
from typing import Any

from annotation.errors import Refused
from annotation.importing.cells import NO_VALUE, as_text, shortened
from annotation.importing.options import DATE_ORDERS

NUMERIC_DAY = re.compile(r"(\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4})(?!\d)[,T\s]*(.*)")
# Seconds or milliseconds since 1970, or a spreadsheet's count of days (1982 to 2064).
COUNT = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})|([345]\d{4}(?:[.,]\d+)?)")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
X_FORMAT = "%a %b %d %H:%M:%S %z %Y"
HOURS_BEHIND = {"EST": 5, "EDT": 4, "CDT": 5, "MST": 7, "MDT": 6, "PST": 8, "PDT": 7, "CET": -1, "CEST": -2}


class Dates:
    def __init__(self, order: str = "", sample: Iterable[Any] = ()) -> None:
        """Without an order, one date such as 27/06/2021 in the sample settles it for the others."""
        self.orders = {order} if order else set(DATE_ORDERS)
        for text in (str(cell).strip() for cell in sample if not order):
            if (match := NUMERIC_DAY.fullmatch(text)) and not text[:4].isdecimal():
                self.orders = self.orders & readings(match[1]).keys() or self.orders

    def of(self, cell: Any) -> datetime | None:
        text = as_text(cell).strip()
        if text in NO_VALUE:
            return None
        try:
            moment = self.parse(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except ValueError, ArithmeticError, Warning:
            raise Refused(
                f'the date "{shortened(text)}" cannot be read. Write it like 2021-06-27 10:00, '
                "or choose no date column (--date-column none)."
            ) from None

    def parse(self, text: str) -> datetime:
        if count := COUNT.fullmatch(text):
            if count[3]:
                return SPREADSHEET_EPOCH + timedelta(seconds=round(float(count[3].replace(",", ".")) * 86400))
            return datetime.fromtimestamp(float(count[1]) if count[1] else int(count[2]) / 1000, UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if match := NUMERIC_DAY.fullmatch(text):
            text = f"{self.only_reading(match[1])} {match[2]}".strip()
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        elif not (re.search(r"[A-Za-z]{3}", text) and re.search(r"(?<![-+\d])\d{4}|-[A-Za-z]+-\d\d", text)):
            raise ValueError("Without a month's name and a year, the order of the parts is unknown.")
        with suppress(ValueError):
            return datetime.strptime(text, X_FORMAT)
        return parse_words(text)

    def only_reading(self, day: str) -> date:
        orders = DATE_ORDERS if day[:4].isdecimal() else self.orders
        days = {found for order, found in readings(day).items() if order in orders}
        if len(days) > 1:
            either = " or ".join(f"{day:%d %B %Y}" for day in sorted(days))
            raise Refused(
                f'the date "{day}" could be {either}. Choose the order of day and month (--date-order).'
            )
        [only] = days
        return only


@lru_cache(maxsize=10_000)
def readings(day: str) -> dict[str, date]:
    found = {}
    for order, year in product(DATE_ORDERS, "Yy"):
        with suppress(ValueError):
            layout = " ".join(f"%{part}" for part in order.replace("y", year))
            found[order] = datetime.strptime(re.sub("[-/.] ?", " ", day), layout).date()
    return found


def parse_words(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads "GMT+2" as two hours behind, as POSIX does and people do not.
    text = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", text)
    zones = {name: -3600 * hours for name, hours in HOURS_BEHIND.items()}
    with warnings.catch_warnings():
        # It only warns about a time zone that it does not know.
        warnings.simplefilter("error")
        first, second = (
            parser.parse(text, default=datetime(2000 + 4 * n, n, n), tzinfos=zones) for n in (1, 3)
        )
    if first != second or re.search(r"\d/\d+/\d", text):
        raise ValueError("The day, the month or the year is missing, or their order is unknown.")
    return first
