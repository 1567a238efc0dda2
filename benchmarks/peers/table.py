"""The figures and their targets, as Markdown."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.peers.measuring import CROWD, CROWD_LABELS_EACH, Results

OURS = "Xenoweb"
NOT_MEASURED = "not measured"


@dataclass
class Line:
    """Less is better in every figure. A target is a ratio to the best peer, or a test of our own figures."""

    figure: str
    title: str
    format: str
    target: str = ""
    times_better: float | None = None
    holds: Callable[[float], bool] | None = None


def lines(small: int, large: int, ours: Results) -> list[Line]:
    at_small = ours.figures.get("save_small")
    flat = None if at_small is None else lambda at_large: at_large <= at_small
    crowd = f"Faults in {CROWD * CROWD_LABELS_EACH} labels from {CROWD} people at once"
    return [
        Line("save_small", f"Save a label and get the next post, p50, {small:,} posts", "{:.1f} ms", "4×", 4),
        Line(
            "save_large",
            f"The same, {large:,} posts",
            "{:.1f} ms",
            f"no slower than at {small:,}",
            holds=flat,
        ),
        Line("key_to_text", "Key press to next text, p50", "{:.1f} ms", "2×", 2),
        Line("keys", "Keys for one label", "{}", "1", holds=lambda keys: keys == 1),
        Line(
            "script",
            "Script sent to the labelling page",
            "{:.3f} MB",
            "under 0.1 MB",
            holds=lambda mb: mb < 0.1,
        ),
        Line("import", f"Import {large:,} rows", "{:.2f} s", "3×", 3),
        Line("export", f"Export {small:,} labelled rows", "{:.2f} s", "2×, with text", 2),
        Line("restart", "Restart to first page", "{:.2f} s", "2×", 2),
        Line("web_memory", "Memory while labelling, web server", "{:,.0f} MB", "2×", 2),
        Line("all_memory", "The same, with workers", "{:,.0f} MB", "2×", 2),
        Line("faults", crowd, "{}", "0", holds=lambda faults: faults == 0),
    ]


def cell(line: Line, results: Results) -> str:
    if line.figure not in results.figures:
        return "failed"
    value = line.format.format(results.figures[line.figure])
    remark = results.remarks.get(line.figure)
    return f"{value} ({remark})" if remark else value


def ratio_to_best(line: Line, ours: Results, peers: list[Results]) -> float | None:
    theirs = [peer.figures[line.figure] for peer in peers if line.figure in peer.figures]
    if not theirs or not ours.figures.get(line.figure):
        return None
    return min(theirs) / ours.figures[line.figure]


def verdict(line: Line, ours: Results, peers: list[Results]) -> str:
    if not line.target:
        return ""
    if line.figure not in ours.figures:
        return NOT_MEASURED
    if line.holds:
        return "yes" if line.holds(ours.figures[line.figure]) else "**no**"
    ratio = ratio_to_best(line, ours, peers)
    if ratio is None or line.times_better is None:
        return NOT_MEASURED
    # A remark on a timing says that part of the job was left out.
    if ratio < line.times_better or ours.remarks.get(line.figure):
        return "**no**"
    return "yes" if all(line.figure in peer.figures for peer in peers) else "yes, of the peers measured"


def markdown(results: dict[str, Results], peer_names: list[str], small: int, large: int) -> str:
    ours = results.get(OURS, Results())
    peers = [results.get(name, Results()) for name in peer_names]
    rows = [["", *results, "Best peer ÷ Xenoweb", "Target", "Holds"]]
    rows.append(["---"] * len(rows[0]))
    for line in lines(small, large, ours):
        ratio = ratio_to_best(line, ours, peers)
        cells = [cell(line, measured) for measured in results.values()]
        shown_ratio = "" if ratio is None else f"{ratio:.2f}×"
        rows.append([line.title, *cells, shown_ratio, line.target, verdict(line, ours, peers)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([table, *(failure for measured in results.values() for failure in measured.failures)])
