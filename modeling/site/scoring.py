"""Writing a version's suggestions for a run of posts. Only workers import this module."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import orjson
from django.db import transaction
from threadpoolctl import threadpool_limits

from annotation.bulk import chunks, insert_rows, let_others_write
from annotation.jobs import runner
from annotation.models import Job, Post, Suggestion
from modeling.recipes.settings import LABELS
from modeling.recipes.teacher import Teacher
from modeling.site.models import Version
from modeling.site.neighbours import Reference
from modeling.site.stored_features import CHUNK, features_of, hold_against_erasing
from modeling.site.versions import load_model


def score_part(part: Job) -> dict[str, Any]:
    version = Version.objects.of(part.study).get(number=part.params["version"])
    scorer = scorer_of(version, (part.parent_id, version.created_at))
    lacking = Suggestion.objects.lacking(part.study, version.number).order_by("id")
    in_range = lacking.filter(id__range=(part.params["first"], part.params["last"]))
    post_ids = list(in_range.values_list("id", flat=True))
    for chunk in chunks(post_ids, CHUNK):
        with threadpool_limits(1):
            rows = scorer.rows_for(chunk)
        with transaction.atomic():
            runner.report(part, "Scoring posts")
            if wanted := [rows[post_id] for post_id in sorted(hold_against_erasing(chunk))]:
                insert_rows(Suggestion, list(wanted[0]), (list(row.values()) for row in wanted))
        let_others_write()
    return {"posts": len(post_ids)}


@lru_cache(maxsize=2)
def scorer_of(version: Version, occasion: object) -> Scorer:
    """Parts are short, so those of one occasion share what is slow to load."""
    return Scorer(version)


class Scorer:
    def __init__(self, version: Version) -> None:
        self.version = version
        self.model = load_model(version)
        self.teacher = Teacher.from_json(version.teacher_json)
        self.reference = Reference(version.study, version.reader)
        self.held_out = version.held_out()
        # The model has as good as seen a post whose words are those of one that it learned from.
        labelled = Post.objects.for_training(version.study).values_list("id", "split_key")
        self.twins = {key: self.held_out[post_id] for post_id, key in labelled if post_id in self.held_out}

    def rows_for(self, post_ids: Sequence[int]) -> dict[int, dict[str, Any]]:
        """Each post's suggestion, as values that are ready for the database."""
        features = features_of(post_ids, self.version.reader)
        if not features:
            return {}
        posts = list(features.values())
        keys = dict(Post.objects.filter(id__in=post_ids).values_list("id", "split_key"))
        neighbours = self.reference.compare(
            [post.embedding for post in posts], [keys[id_] for id_ in features]
        )
        margins = abs(self.teacher.margins(posts)).tolist()
        rows = {}
        for post_id, prediction, margin, (similar, novelty) in zip(
            features, self.model.predict(posts), margins, neighbours, strict=True
        ):
            # A post that the model cannot read must not be chosen for a round as the most unusual one.
            readable = prediction.label is not None
            held_out = (self.held_out.get(post_id) or self.twins.get(keys[post_id])) if readable else None
            rows[post_id] = {
                "study": self.version.study_id,
                "post": post_id,
                "version": self.version.number,
                "label": prediction.label or "",
                "reason": prediction.reason,
                "score": prediction.score,
                "base": prediction.base,
                "patterns": between_spaces(prediction.patterns),
                "themes": between_spaces(map(self.model.theme_names.index, prediction.themes)),
                "spans": orjson.dumps(prediction.spans).decode(),
                "similar": orjson.dumps(similar if readable else []).decode(),
                "margin": margin if readable else None,
                "novelty": novelty if readable else None,
                "held_out_score": held_out.score if held_out else prediction.score,
                "held_out_label": LABELS[held_out.predicted] if held_out else "",
            }
        return rows


def between_spaces(numbers: Iterable[int]) -> str:
    return f" {' '.join(map(str, numbers))} "
