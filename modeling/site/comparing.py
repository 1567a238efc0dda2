"""Measuring a version on some of its posts, and against the active one. Only workers import this module."""

from typing import Any

from modeling.evaluation.metrics import bootstrap_intervals, measure
from modeling.site.models import Version

FEWEST_OF_EACH_CLASS = 5
# What a version may lose, beyond the reach of chance, before it counts as clearly worse.
ACCURACY_ALLOWANCE = 0.02
PROBE_ALLOWANCE = 0.1


def held_out(version: Version, answers: dict[int, int]) -> tuple[list[int], list[int], list[float]]:
    """The answer, and the version's held-out verdict and score, for the posts that have all three."""
    learned = version.learned_from
    rows = [
        row
        for row, post in enumerate(learned["posts"])
        if post in answers and learned["scores"][row] is not None
    ]
    return (
        [answers[learned["posts"][row]] for row in rows],
        [learned["predicted"][row] for row in rows],
        [learned["scores"][row] for row in rows],
    )


def labels_of(version: Version) -> dict[int, int]:
    return dict(zip(version.learned_from["posts"], version.learned_from["y"], strict=True))


def measurable(y: list[int]) -> bool:
    return min(y.count(0), y.count(1)) >= FEWEST_OF_EACH_CLASS


def quality_by_sample(version: Version, blind_answers: dict[int, int]) -> dict[str, dict[str, Any]]:
    """Quality on the posts that were drawn at random and labelled blind, and on the rest."""
    rest = {post: label for post, label in labels_of(version).items() if post not in blind_answers}
    return {"random": quality_on(version, blind_answers), "rest": quality_on(version, rest)}


def quality_on(version: Version, answers: dict[int, int]) -> dict[str, Any]:
    y, predicted, scores = held_out(version, answers)
    metrics = {}
    if measurable(y):
        intervals = bootstrap_intervals(y, predicted, scores)
        for name, value in measure(y, predicted, scores).items():
            metrics[name] = {"value": value, "low": intervals[name][0], "high": intervals[name][1]}
    return {"posts": len(y), "metrics": metrics}


def shortfall(new: Version, active: Version) -> str:
    """How the new version is clearly worse than the active one, or an empty string."""
    faults = [accuracy_fault(new, active), *probe_faults(new, active)]
    if not any(faults):
        return ""
    return f"It is clearly worse than version {active.number}: {'; '.join(filter(None, faults))}."


def accuracy_fault(new: Version, active: Version) -> str:
    # Only posts that both know: batches chosen for being hard lower a version's figures as they improve it.
    earlier = set(active.learned_from["posts"])
    y, predicted, scores = held_out(
        new, {post: label for post, label in labels_of(new).items() if post in earlier}
    )
    if not measurable(y):
        return ""
    now, before = measure(y, predicted, scores)["balanced_accuracy"], active.metrics["balanced_accuracy"]
    if now >= before["low"] - ACCURACY_ALLOWANCE:
        return ""
    return f"on the same posts, balanced accuracy fell from {before['value']:.2f} to {now:.2f}"


def probe_faults(new: Version, active: Version) -> list[str]:
    faults = []
    now, before = (version.report["probes"]["harmless_flagged"] for version in (new, active))
    if now > before + PROBE_ALLOWANCE:
        faults.append(f"it flags {now:.0%} of the harmless test sentences, up from {before:.0%}")
    now, before = (version.report["probes"]["hostile_caught"] for version in (new, active))
    if now < before - PROBE_ALLOWANCE:
        faults.append(f"it catches {now:.0%} of the hostile test sentences, down from {before:.0%}")
    return faults
