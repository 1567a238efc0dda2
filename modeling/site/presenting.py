"""A version's stored figures, arranged for its pages."""

from typing import Any

from annotation.charts import Chart, Series
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Study
from modeling.evaluation.cells import METRICS
from modeling.site.models import Version

MEANINGS = {
    "balanced_accuracy": "How often it is right, giving both labels equal weight. Guessing scores 0.5.",
    "f1": "Precision and recall in one figure. It is high only when both are.",
    "precision": "Of the posts that the model calls xenophobic, the share that are.",
    "recall": "Of the xenophobic posts, the share that the model finds.",
    "roc_area": "How often a xenophobic post scores higher than another post. Guessing scores 0.5.",
}
UNIT = (0, 1)


def metric_rows(metrics: dict[str, Any]) -> list[dict[str, Any]]:
    """In a fixed order, which PostgreSQL's JSON does not keep."""
    return [
        {"title": METRICS[name], "meaning": MEANINGS[name], **metrics[name]} for name in METRICS if metrics
    ]


def cleaning_rows(version: Version) -> list[dict[str, Any]]:
    cleaning = version.report["cleaning"]
    return [
        {"title": title, "other": cleaning[stage][NON_XENOPHOBIC], **cleaning[stage]}
        for stage, title in (("before", "Before cleaning"), ("after", "After cleaning"))
    ]


def probe_groups(version: Version) -> list[dict[str, Any]]:
    probes = version.report["probes"]
    groups = [
        ("Harmless sentences flagged", "Fewer is better", probes["harmless_flagged"], NON_XENOPHOBIC),
        ("Hostile sentences caught", "More is better", probes["hostile_caught"], XENOPHOBIC),
    ]
    return [
        {
            "title": title,
            "aim": aim,
            "share": share,
            "kinds": [k for k in probes["kinds"] if k["label"] == label],
        }
        for title, aim, share, label in groups
    ]


def learning_curve(study: Study, recipe: str) -> Chart:
    """Where several versions learned from as many labels, the latest counts."""
    versions = Version.objects.of(study).filter(recipe=recipe).order_by("label_count", "number")
    by_count = dict(versions.values_list("label_count", "metrics"))
    series = [
        Series(METRICS[name], [(count, metrics[name]["value"]) for count, metrics in by_count.items()])
        for name in ("balanced_accuracy", "f1")
    ]
    title = f"Quality against the number of labels ({recipe} recipe)"
    return Chart(title, "line", "Labelled posts", "Quality", series, y_range=UNIT)


def precision_recall_chart(version: Version) -> Chart:
    curve = [(point["recall"], point["precision"]) for point in version.report["precision_recall"]]
    chosen = (version.metrics["recall"]["value"], version.metrics["precision"]["value"])
    series = [
        Series("Where this version draws the line", [chosen]),
        Series("Stricter or looser lines", curve),
    ]
    return Chart("Precision against recall", "line", "Recall", "Precision", series, UNIT, UNIT)


def calibration_chart(version: Version) -> Chart:
    points = [(point["score"], point["share"]) for point in version.report["calibration"]]
    series = [Series("This version", points), Series("Perfect", [(0, 0), (1, 1)], dashed=True)]
    return Chart(
        "Can the scores be trusted?", "line", "Score", "Share that is xenophobic", series, UNIT, UNIT
    )
