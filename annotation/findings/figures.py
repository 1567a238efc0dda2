"""The findings as figures. Each is drawn as SVG, and its numbers are a CSV file."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from textwrap import wrap
from typing import Any

from django.template.loader import render_to_string

from annotation.exporting.formulas import defuse_cells
from annotation.findings import wording
from annotation.findings.estimates import Estimate, Proportion
from annotation.findings.reading import Reading, Trait
from annotation.findings.results import Findings, Group

WIDTH, RIGHT_EDGE, TITLE_LINE = 720, 696, 20
STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
MOST_BARS = 25
MOST_DATES = 7
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
COLUMNS = ("share", "low", "high", "posts", "labelled", "drawn", "uncovered")


@dataclass(frozen=True)
class Figure:
    key: str
    title: str
    template: str
    shapes: dict[str, Any]
    table: list[list[Any]]
    # What the drawing leaves out.
    remark: str = ""

    @property
    def lacking(self) -> int:
        """How many of its rows have too little to say."""
        return sum(row[1] is None for row in self.table)

    @cached_property
    def svg(self) -> str:
        """Empty where there is nothing to draw."""
        if not self.shapes:
            return ""
        lines = wrap(self.title, 84)
        top = TITLE_LINE * len(lines) + 14
        frame = {"title": self.title, "lines": lines, "top": top, "height": top + self.shapes["bottom"] + 52}
        return NOT_IN_XML.sub(" ", render_to_string(self.template, frame | self.shapes))

    @property
    def csv(self) -> str:
        return as_csv(self.table)


def as_csv(rows: Sequence[Sequence[Any]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(map(defuse_cells, rows))
    return file.getvalue()


def figures_of(findings: Findings) -> dict[str, Figure]:
    asked, title = findings.asked, findings.subject.title
    if findings.subject.filter_in_words:
        title += f" ({findings.subject.filter_in_words})"
    figures = [of_groups("share", title, "posts", [Group("all", "All posts", findings.whole)])]
    if findings.timeline:
        figures.append(line(findings, f"{title}, by {asked.period}"))
    if findings.groups:
        by = wording.grouping_name(asked.by)
        figures.append(of_groups("groups", f"{title}, by {by}", by, findings.groups))
    for number, found in enumerate(findings.comparisons, 1):
        figure = of_groups(f"comparison-{number}", f"{title}, compared", "posts", [found.first, found.second])
        if found.difference:
            figure.table.append(["difference", found.difference.value, *found.difference.interval])
        figures.append(figure)
    if findings.options and asked.question:
        options = [Group(share.option.name, share.option.name, share.estimate) for share in findings.options]
        figure = of_groups(
            "options", f"Each answer to “{asked.question.text}”, as a share of all posts", "option", options
        )
        figure.table[0] += ["share_of_asked", "low_of_asked", "high_of_asked"]
        for row, share in zip(figure.table[1:], findings.options, strict=True):
            row += cells_of(share.of_asked)
        figures.append(figure)
    if reading := findings.reading:
        for key, traits in (("themes", reading.themes), ("patterns", reading.patterns)):
            figures += [
                of_traits(key, f"{title}: the {key} that the model reads in them", traits, reading)
            ] * bool(traits)
    return {figure.key: figure for figure in figures}


def cells_of(found: Estimate | Proportion | None) -> list[Any]:
    return [found.share, *found.interval] if found and found.interval else [None] * 3


def table_of(heading: str, groups: Sequence[Group]) -> list[list[Any]]:
    return [[heading, *COLUMNS]] + [
        [group.value, *cells_of(group.estimate), *(getattr(group.estimate, name) for name in COLUMNS[3:])]
        for group in groups
    ]


def of_groups(key: str, title: str, heading: str, groups: Sequence[Group]) -> Figure:
    sayable = [group for group in groups if group.estimate.interval]
    largest = {group.value for group in sorted(sayable, key=lambda group: -group.estimate.posts)[:MOST_BARS]}
    shapes = bars([(group.name, group.estimate) for group in sayable if group.value in largest])
    remark = f"The figure has the {MOST_BARS} largest groups." * (len(sayable) > MOST_BARS)
    return Figure(key, title, "findings/bars.svg", shapes, table_of(heading, groups), remark)


def of_traits(key: str, title: str, traits: Sequence[Trait], reading: Reading) -> Figure:
    table = [["a post that", "when", *COLUMNS[:3]]]
    for trait in traits:
        parts = [("all", trait.overall), *zip(reading.spans, trait.by_span, strict=True)]
        table += [[trait.reads, when, *cells_of(part)] for when, part in parts]
    return Figure(
        key, title, "findings/bars.svg", bars([(trait.reads, trait.overall) for trait in traits]), table
    )


def scale_for(highest: float) -> tuple[float, list[tuple[float, str]]]:
    """The end of an axis from 0, and its marks."""
    step = next(step for step in STEPS if highest <= 5 * step + 1e-9)
    count = max(ceil(highest / step - 1e-9), 1)
    return step * count, [(step * mark, f"{100 * step * mark:g}%") for mark in range(count + 1)]


def bars(rows: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """A dot on its interval, for each name."""
    if not rows:
        return {}
    names = [wrap(name, 38, max_lines=3, placeholder="…") or [""] for name, _ in rows]
    left, right = 24 + round(7.3 * max(len(part) for name in names for part in name)), WIDTH - 180
    end, marks = scale_for(max(found.interval[1] for _, found in rows))

    def x(share: float) -> str:
        return f"{left + (right - left) * share / end:.1f}"

    drawn, bottom = [], 0
    for name, (_, found) in zip(names, rows, strict=True):
        height = 14 + 16 * len(name)
        lines = [(bottom + 19 + 16 * number, part) for number, part in enumerate(name)]
        places = [x(share) for share in (found.share, *found.interval)]
        drawn.append((bottom + height // 2, lines, *places, wording.in_brief(found)))
        bottom += height
    return {
        "rows": drawn,
        "marks": [(x(share), text) for share, text in marks],
        "left": left - 12,
        "range": wording.range_name(found for _, found in rows),
        "bottom": bottom,
    }


def line(findings: Findings, title: str) -> Figure:
    """The share in each period, on the band of its interval. A period with too little to say is a gap."""
    period, event = findings.asked.period, findings.asked.event
    table = table_of(period, findings.timeline)
    dated = [(wording.start_of(group.value).toordinal(), group) for group in findings.timeline if group.value]
    sayable = [(day, group) for day, group in dated if group.estimate.interval]
    if not sayable:
        return Figure("time", title, "", {}, table)
    length, left, bottom = 7 if period == "week" else 31, 56, 230
    first, last = sayable[0][0], sayable[-1][0] + length
    end, marks = scale_for(max(cells_of(group.estimate)[2] for _, group in sayable))

    def x(day: float) -> str:
        return f"{left + (RIGHT_EDGE - left) * (day - first) / (last - first):.1f}"

    def y(share: float) -> str:
        return f"{bottom - (bottom - 8) * share / end:.1f}"

    points = [(x(day + length / 2), *map(y, cells_of(group.estimate)), group) for day, group in sayable]
    runs: list[list[Any]] = []
    for place, point in enumerate(points):
        if not place or sayable[place][0] - sayable[place - 1][0] > length:
            runs.append([])
        runs[-1].append(point)
    dates, taken = [], -WIDTH
    for day, group in sayable:
        if (middle := round(float(x(day + length / 2)))) - taken >= WIDTH / (MOST_DATES + 1):
            dates.append((middle, group.name.removeprefix("Week of ")))
            taken = middle
    shapes = {
        "runs": [(run, run[::-1]) for run in runs],
        "marks": [(y(share), text) for share, text in marks],
        "dates": dates,
        "range": wording.range_name(group.estimate for _, group in sayable),
        "event": event and first <= event.toordinal() <= last and (x(event.toordinal()), wording.day(event)),
        "bottom": bottom,
    }
    return Figure("time", title, "findings/line.svg", shapes, table)
