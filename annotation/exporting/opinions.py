"""The active model's opinions, as an export gives them."""

from annotation.errors import Conflict, Refused
from annotation.exporting.rows import Row
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Study, Suggestion, SuggestionPattern
from annotation.posts.explanation import reason_in_words


class Opinions:
    def __init__(self, study: Study) -> None:
        if not study.model_version:
            raise Refused("There are no explanations to export yet. Train a model first.")
        self.study = study
        self.patterns = {
            pattern.number: {
                "number": pattern.number,
                "sentence": pattern.sentence,
                "support": {XENOPHOBIC: pattern.support_xenophobic, NON_XENOPHOBIC: pattern.support_other},
                "contribution": pattern.contribution,
            }
            for pattern in SuggestionPattern.objects.filter(study=study, version=study.model_version)
        }

    def add_to(self, rows: list[Row]) -> None:
        suggestions = Suggestion.objects.of(self.study).filter(post__in=[row["post_number"] for row in rows])
        found = list(suggestions.defer("spans", "similar"))
        if not Study.objects.filter(id=self.study.id, model_version=self.study.model_version).exists():
            raise Conflict("The model changed during the export. Export again.")
        by_post = {suggestion.post_id: self.opinion(suggestion) for suggestion in found}
        for row in rows:
            row["explanation"] = by_post.get(row["post_number"])

    def opinion(self, suggestion: Suggestion) -> Row:
        voters = [self.patterns[number] for number in suggestion.pattern_numbers]
        learned_from = bool(suggestion.held_out_label)
        return {
            "model_version": suggestion.version,
            "label": suggestion.label or None,
            "score": suggestion.score,
            "base": suggestion.base,
            "reason": reason_in_words(suggestion.reason),
            "patterns": sorted(voters, key=strength, reverse=True),
            "learned_from": learned_from,
            # An opinion on a post that the model never saw is held out as it is.
            "held_out_label": suggestion.held_out_label or suggestion.label or None,
            "held_out_score": suggestion.held_out_score if learned_from else suggestion.score,
        }


def strength(pattern: Row) -> float:
    return abs(pattern["contribution"])
