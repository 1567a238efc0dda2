"""From a lesson to a stored version. Only workers import this module."""

from collections.abc import Sequence
from typing import Any

import orjson
from threadpoolctl import threadpool_limits

from annotation.bulk import insert_rows
from annotation.errors import Refused
from annotation.jobs import runner
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Job, Post
from modeling.errors import TooFewLabels
from modeling.features.readers import PAPER
from modeling.recipes import ModelPattern, Training, train
from modeling.site.comparing import shortfall
from modeling.site.labels import Examples, Lesson, examples_of
from modeling.site.models import Version, VersionPattern
from modeling.site.stored_features import features_of, language_models
from modeling.site.versions import can_read


def next_version(job: Job, lesson: Lesson, automatic: bool = False) -> tuple[Version, list[dict[str, Any]]]:
    """The study's next version and the rows of its patterns, not yet saved."""
    examples = examples_of(lesson.labels, lesson.reader)
    training = learn(job, lesson, examples)
    latest, active = Version.objects.of(job.study).first(), Version.objects.active(job.study)
    report = training.report | {"theme_names": training.model.theme_names, "uncovered": lesson.uncovered}
    version = Version(
        study=job.study,
        number=latest.number + 1 if latest else 1,
        recipe=lesson.settings.recipe,
        feature_version=training.model.feature_version,
        digest=lesson.digest,
        label_count=len(examples.y),
        pattern_count=len(training.model.patterns),
        automatic=automatic,
        compared_with=active.number if active else None,
        metrics=report.pop("metrics"),
        settings=vars(training.model.settings),
        keywords=examples.keywords() if lesson.reader == PAPER else [],
        report=report,
        learned_from=held_out_results(examples, training),
        model_json=training.model.to_json(),
        teacher_json=training.teacher.to_json(),
    )
    # Any model is better than one that can no longer read.
    version.shortfall = shortfall(version, active) if active and can_read(active) else ""
    return version, pattern_rows(training.model.patterns)


@language_models()
def learn(job: Job, lesson: Lesson, examples: Examples) -> Training:
    def progress(done: int, steps: int, message: str) -> None:
        runner.report(job, message, done / steps)

    rows = {post_id: row for row, post_id in enumerate(examples.post_ids)}
    texts = dict(Post.objects.for_training(job.study).values_list("id", "text"))
    try:
        # The matrices are small. More threads mostly wait for each other, and for long on a busy machine.
        with threadpool_limits(1):
            return train(
                examples.features,
                examples.y,
                lesson.settings,
                progress,
                # A post may have been erased or disputed a moment ago. Its text only words the patterns.
                texts=[texts.get(post_id, "") for post_id in rows],
                unlabelled=list(features_of(lesson.unlabelled, lesson.reader).values()),
                weights=[lesson.weights[post_id] for post_id in rows] if lesson.weights else None,
                option_themes={
                    name: {rows[post_id]: shown for post_id, shown in posts.items() if post_id in rows}
                    for name, posts in lesson.option_themes.items()
                },
            )
    except TooFewLabels as error:
        raise Refused(str(error)) from error


def held_out_results(examples: Examples, training: Training) -> dict[str, list[Any]]:
    """The value of `Version.learned_from`."""
    scores = zip(training.out_of_fold.tolist(), examples.features, strict=True)
    return {
        "posts": examples.post_ids,
        "y": examples.y,
        "scores": [None if post.unusable else score for score, post in scores],
        "predicted": training.out_of_fold_labels.tolist(),
    }


def pattern_rows(patterns: Sequence[ModelPattern]) -> list[dict[str, Any]]:
    """Made before the transaction that saves them, because thousands of keys take a while."""
    return [
        {
            "number": number,
            "key": pattern.key,
            "items": as_json(pattern.items),
            "sentence": pattern.sentence,
            "clauses": as_json(pattern.clauses),
            "label": pattern.label,
            "support_xenophobic": pattern.support[XENOPHOBIC],
            "support_other": pattern.support[NON_XENOPHOBIC],
            "contribution": pattern.contribution,
            "evidence": as_json(
                {"posts": pattern.posts, "intervals": pattern.intervals, "folds": pattern.folds}
            ),
        }
        for number, pattern in enumerate(patterns)
    ]


def as_json(value: Any) -> str:
    return orjson.dumps(value).decode()


def save_version(version: Version, rows: list[dict[str, Any]]) -> None:
    version.save()
    if rows:
        insert_rows(VersionPattern, ["version", *rows[0]], ([version.id, *row.values()] for row in rows))
