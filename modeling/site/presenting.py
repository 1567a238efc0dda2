"""A version's stored figures, arranged for its pages."""

from statistics import fmean
from typing import Any

from django.conf.locale import LANG_INFO
from django.db.models import F, QuerySet

from annotation.charts import Chart, Series
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Study
from annotation.words import counted
from modeling.evaluation.cells import METRICS
from modeling.recipes.vocabulary import OUTCOMES
from modeling.site.models import Version

MEANINGS = {
    "balanced_accuracy": "How often it is right, giving both labels equal weight. Guessing scores 0.5.",
    "f1": "Precision and recall in one figure. It is high only when both are.",
    "precision": "Of the posts that the model calls xenophobic, the share that are.",
    "recall": "Of the xenophobic posts, the share that the model finds.",
    "roc_area": "How often a xenophobic post scores higher than another post. Guessing scores 0.5.",
}
HELD_OUT = "Each post was judged by a copy of the model that had not learned from it."
ADDITIONS = {"phrase": "Phrase", "ban": "Banned phrase", "theme": "Theme", "option": "Codebook option"}
PATTERNS_NAMED = 3
# Among fewer posts the share jumps between 0 and 1, which would pass for a fault of the scores.
MIN_POINT_POSTS = 10
UNIT = (0, 1)


def basis(report: dict[str, Any]) -> str:
    """Which posts a report's figures are figures of."""
    if report.get("weighted"):
        left_out = f", except {counted(report['uncovered'], 'post')} that no round had covered"
        return (
            f"The figures stand for the study's posts{left_out if report['uncovered'] else ''}: each label "
            "counts for as many posts as its round drew it from."
        )
    if report.get("unlabelled") == 0:
        return (
            "The figures are those of the labelled posts, and the study had no others for the model to read."
        )
    return (
        "The figures are those of the labelled posts only, and may not hold for the study's other posts. "
        "They will stand for all once a random or measuring round is labelled and the model is retrained."
    )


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


def addition_rows(version: Version) -> list[dict[str, Any]]:
    """What became of each phrase and theme that an admin had added."""
    additions = version.report.get("additions", [])
    numbers = [number for added in additions for number in added["patterns"][:PATTERNS_NAMED]]
    patterns = {pattern.number: pattern for pattern in version.patterns.filter(number__in=numbers)}
    measured = {theme["name"]: theme for theme in version.report.get("themes", [])}
    return [
        {
            **added,
            "title": ADDITIONS[added["kind"]],
            "outcome": OUTCOMES[added["outcome"]],
            "patterns": [patterns[number] for number in added["patterns"][:PATTERNS_NAMED]],
            "measured": measured.get(added["name"]) if added["kind"] in ("theme", "option") else None,
        }
        for added in additions
    ]


def language_rows(version: Version) -> list[dict[str, Any]]:
    return [
        {**row, "name": language_name(row["language"]), "metrics": metric_rows(row["metrics"] or {})}
        for row in version.report.get("languages", [])
    ]


def language_name(code: str) -> str:
    return str(LANG_INFO[code].get("name", code)) if code in LANG_INFO else code


def listed_versions(study: Study) -> QuerySet[Version]:
    """Light rows, each with whether its figures are `weighted` to stand for the study's posts."""
    return Version.objects.of(study).defer("report", "settings").annotate(weighted=F("report__weighted"))


def learning_curve(study: Study, recipe: str) -> Chart:
    """Figures of the study's posts are never joined to those of its labels, which rounds pull about."""
    versions = Version.objects.of(study).filter(recipe=recipe).order_by("label_count", "number")
    rows = list(versions.values_list("report__weighted", "label_count", "metrics"))
    series = []
    for weighted, posts in ((True, "the study's posts"), (False, "labelled posts only")):
        # Where several versions learned from as many labels, the latest counts.
        by_count = {count: metrics for kind, count, metrics in rows if bool(kind) == weighted}
        for name in ("balanced_accuracy", "f1") if by_count else ():
            points = [(count, metrics[name]["value"]) for count, metrics in by_count.items()]
            series.append(Series(f"{METRICS[name]}, {posts}", points))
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
    points = _pooled(version.report["calibration"])
    series = [Series("This version", points), Series("Perfect", [(0, 0), (1, 1)], dashed=True)]
    return Chart(
        "Can the scores be trusted?", "line", "Score", "Share that is xenophobic", series, UNIT, UNIT
    )


def _pooled(bins: list[dict[str, float]]) -> list[tuple[float, float]]:
    """The mean score and share of neighbouring bins, as few as have enough posts together."""
    groups: list[list[dict[str, float]]] = []
    for one in bins:
        if not groups or sum(other["posts"] for other in groups[-1]) >= MIN_POINT_POSTS:
            groups.append([])
        groups[-1].append(one)

    def mean(group: list[dict[str, float]], name: str) -> float:
        return fmean([one[name] for one in group], [one["posts"] for one in group])

    return [(mean(group, "score"), mean(group, "share")) for group in groups]
