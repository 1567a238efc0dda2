"""A codebook is stored with the guidelines, so one version number covers both."""

import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from annotation.codebook.book import Codebook, Disputes, Kind, Option, Question
from annotation.models import Study
from annotation.sql import run_sql

LATEST = 2**31 - 1


def codebook_of(study: Study | int, version: int | None = None) -> Codebook:
    """Today's, or that of one version of the guidelines. Saving a label reads it, so this is plain SQL."""
    rows = run_sql(
        "SELECT codebook FROM annotation_guidelines WHERE study_id = %s AND version <= %s "
        "ORDER BY version DESC LIMIT 1",
        study if isinstance(study, int) else study.id,
        version or LATEST,
    )
    return parsed(rows[0][0]) if rows else Codebook()


@lru_cache(maxsize=16)
def parsed(stored: str) -> Codebook:
    return loaded(json.loads(stored))


def loaded(stored: list[dict[str, Any]]) -> Codebook:
    return Codebook(tuple(map(loaded_question, stored)))


def loaded_question(stored: dict[str, Any]) -> Question:
    typed: dict[str, Any] = {
        "kind": Kind(stored["kind"]),
        "disputes": Disputes(stored["disputes"]),
        "options": tuple(Option(**with_tuples(option)) for option in stored["options"]),
    }
    return Question(**with_tuples(stored) | typed)


def with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}


def dumped(codebook: Codebook) -> list[dict[str, Any]]:
    return [asdict(question) for question in codebook.questions]
