"""The figures as Markdown, with every missed target named."""

import statistics
from dataclasses import dataclass, field

PAGE_TARGET = 0.3
SAVE_TARGET = 1.5
SLOWEST_SHOWN = 8


@dataclass
class Figures:
    """Seconds at one size of the study. A command also has its peak memory in megabytes."""

    posts: int
    save_and_next: float = 0
    pages: dict[str, float] = field(default_factory=dict)
    rounds: dict[str, float] = field(default_factory=dict)
    commands: dict[str, tuple[float, float]] = field(default_factory=dict)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def markdown(sizes: list[Figures]) -> str:
    first, last = sizes[0], sizes[-1]
    growth = last.save_and_next / first.save_and_next
    slowest = sorted(last.pages, key=lambda name: -last.pages[name])
    misses = [name for name in slowest if any(size.pages[name] > PAGE_TARGET for size in sizes)]

    rows = {
        "Posts": [f"{size.posts:,}" for size in sizes],
        "---": ["---:" for _ in sizes],
        "Save and next, median": [f"{size.save_and_next * 1000:.1f} ms" for size in sizes],
        f"Median of {len(last.pages)} pages and endpoints": [
            milliseconds(statistics.median(size.pages.values())) for size in sizes
        ],
    }
    for name in [*slowest[:SLOWEST_SHOWN], *misses]:
        rows[f"`{name}`"] = [milliseconds(size.pages[name]) for size in sizes]
    for name in last.rounds:
        rows[name] = [f"{size.rounds[name]:.2f} s" for size in sizes]
    for name in last.commands:
        rows[name] = ["{:.1f} s, {:.0f} MB".format(*size.commands[name]) for size in sizes]

    lines = [f"| {' | '.join([title, *cells])} |" for title, cells in rows.items()]
    verdict = "met" if growth <= SAVE_TARGET else "MISSED"
    lines.append(f"\nSave and next grew {growth:.2f} times. The target of {SAVE_TARGET} is {verdict}.")
    lines.append(f"Pages over the target of {milliseconds(PAGE_TARGET)}: {'; '.join(misses) or 'none'}.")
    return "\n".join(lines)
