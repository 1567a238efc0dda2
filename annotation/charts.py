"""A plot's data. `parts/chart.html` draws it, and repeats it as a table for those who cannot see it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Series:
    name: str
    # An x is a number, or a category such as a date in words.
    points: Sequence[tuple[float | str, float]]
    dashed: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    kind: Literal["line", "bar"]
    x_title: str
    y_title: str
    series: Sequence[Series]
    y_range: tuple[float, float] | None = None
    x_range: tuple[float, float] | None = None

    def data(self) -> dict[str, Any]:
        return asdict(self)
