"""One pattern of a model, with the evidence behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from modeling.evaluation.metrics import share_interval
from modeling.patterns import Item
from modeling.recipes.settings import LABELS
from modeling.recipes.vocabulary import Clause, clauses_of, family, pattern_key, sentence, technical


@dataclass(frozen=True)
class ModelPattern:
    """Its figures count the study's labelled posts only. Format 1 stored nothing after `contribution`."""

    conditions: tuple[Item, ...]
    sentence: str
    # Shares of the posts with each label. Both are 0 for a pattern that only counterexamples taught.
    support: dict[str, float]
    contribution: float
    clauses: list[Clause] = field(default_factory=list)  # for `vocabulary.sentence`, in any language
    posts: dict[str, int] | None = None
    intervals: dict[str, list[float]] | None = None  # of each support, at 95%
    folds: int | None = None  # how many of the five found it, at any degree

    @classmethod
    def counted(
        cls,
        conditions: tuple[Item, ...],
        contribution: float,
        counts: Sequence[int],
        totals: Sequence[int],
        wordings: Mapping[str, str] | None = None,
    ) -> Self:
        """From the number of posts with each label that it matches, and that there are."""
        clauses = clauses_of(conditions, wordings or {})
        shares = dict(zip(LABELS, zip(counts, totals, strict=True), strict=True))
        return cls(
            conditions,
            sentence(clauses),
            {label: count / total for label, (count, total) in shares.items()},
            contribution,
            clauses,
            dict(zip(LABELS, counts, strict=True)),
            {label: list(share_interval(*share)) for label, share in shares.items()},
        )

    @cached_property
    def key(self) -> str:
        """The same for the same pattern in every version."""
        return pattern_key(self.conditions)

    @cached_property
    def address(self) -> str:
        """The same in every version, and at every degree."""
        return family(self.conditions)

    @cached_property
    def items(self) -> list[str]:
        return [technical(condition) for condition in self.conditions]

    @property
    def label(self) -> str:
        return LABELS[self.contribution > 0]

    @property
    def only_in_counterexamples(self) -> bool:
        return not any(self.support.values())

    def to_dict(self) -> dict[str, Any]:
        stored = {one.name: getattr(self, one.name) for one in fields(self)}
        return stored | {"conditions": [list(item) for item in self.conditions]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        values = dict(stored)
        return cls(tuple(Item(*condition) for condition in values.pop("conditions")), **values)


def strongest_first(patterns: Sequence[ModelPattern]) -> list[ModelPattern]:
    return sorted(patterns, key=lambda pattern: -abs(pattern.contribution))
