"""The model in words, for the pages and reports of `annotation`. The settings name these functions."""

from django.utils.translation import gettext

from annotation.models import Study
from annotation.posts.model_card import Figure, ModelCard, Theme
from modeling.features.readers import MULTILINGUAL
from modeling.recipes import RECIPES
from modeling.recipes.vocabulary import Clause, sentence, theme_reads
from modeling.site import presenting
from modeling.site.models import Version

LIMITS = [
    "It reads a post's text alone, without its images, its links or the post that it answers.",
    "It can miss irony and coded words, and can flag a post that quotes hostility in order to reject it.",
    "It learned this team's labels on this study's posts, and has not been measured on any others.",
    "Its opinion is a help to experts. It must not be used to judge a person.",
]


def model_card(study: Study) -> ModelCard | None:
    version = Version.objects.active(study)
    if version is None:
        return None
    languages = "many languages" if version.reader == MULTILINGUAL else "English only"
    return ModelCard(
        version=version.number,
        trained_at=version.created_at,
        labels=version.label_count,
        patterns=version.pattern_count,
        method=f"{RECIPES[version.recipe]} It reads {languages}.",
        basis=f"{presenting.HELD_OUT} {presenting.basis(version.report)}",
        figures=[Figure(**row) for row in presenting.metric_rows(version.metrics)],
        harmless_flagged=version.report["probes"]["harmless_flagged"],
        hostile_caught=version.report["probes"]["hostile_caught"],
        limits=LIMITS,
    )


def model_themes(study: Study) -> list[Theme]:
    version = Version.objects.active(study)
    names = version.report.get("theme_names", []) if version else []
    return [Theme(number, name, theme_reads(name, gettext)) for number, name in enumerate(names)]


def pattern_wording(clauses: list[Clause]) -> str:
    return sentence(clauses, gettext)
