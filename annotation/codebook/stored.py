"""A codebook is stored with the guidelines, so one version number covers both."""

from dataclasses import asdict
from typing import Any

from annotation.codebook.book import Codebook, Disputes, Kind, Option, Question
from annotation.models import Guidelines, Study


def codebook_of(study: Study, version: int | None = None) -> Codebook:
    """The current one, or that of an earlier version of the guidelines. It costs one query."""
    rows = Guidelines.objects.filter(study=study, version=version or study.guidelines_version)
    return loaded(rows.values_list("codebook", flat=True).first() or [])


def loaded(stored: list[dict[str, Any]]) -> Codebook:
    return Codebook(tuple(map(loaded_question, stored)))


def loaded_question(stored: dict[str, Any]) -> Question:
    typed = {
        "kind": Kind(stored["kind"]),
        "disputes": Disputes(stored["disputes"]),
        "options": tuple(Option(**with_tuples(option)) for option in stored["options"]),
    }
    return Question(**with_tuples(stored) | typed)


def with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}


def dumped(codebook: Codebook) -> list[dict[str, Any]]:
    return [asdict(question) for question in codebook.questions]
