"""A codebook, and the rules for answers to it. Plain Python.

Answers are stored by id, so that renaming and merging rewrite none. People, files and the API use names.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from annotation.errors import Refused

MAX_ANSWER_LENGTH = 5_000

# An option's id, several of them (none is an answer too), or free text.
Answer = int | list[int] | str
# By the question's id, as text because it is a key in JSON.
Answers = dict[str, Answer]
NamedAnswers = dict[str, str | list[str]]


class Kind(StrEnum):
    SINGLE = "single"
    MULTIPLE = "multiple"
    SCALE = "scale"
    TEXT = "text"


class Disputes(StrEnum):
    REVIEWER = "reviewer"
    # With no majority, the post still goes to a reviewer.
    MAJORITY = "majority"


def plain(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return " ".join(name.casefold().split())


@dataclass(frozen=True, kw_only=True)
class Option:
    id: int
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    # No longer offered. Its answers stay, and one that was on its way is still accepted.
    retired: bool = False
    # The ids of options that were merged into this one. Their answers count as its own.
    merged: tuple[int, ...] = ()
    # Former names, which older files still use.
    was: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Question:
    id: int
    name: str
    text: str
    kind: Kind
    options: tuple[Option, ...] = ()
    # The label after which it is asked. Empty for always.
    when: str = ""
    disputes: Disputes = Disputes.REVIEWER
    retired: bool = False
    was: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return str(self.id)

    @property
    def offered(self) -> list[Option]:
        return [option for option in self.options if not option.retired]

    @cached_property
    def _by_id(self) -> dict[int, Option]:
        return {number: option for option in self.options for number in (option.id, *option.merged)}

    @cached_property
    def _by_name(self) -> dict[str, Option]:
        return {plain(name): option for option in self.options for name in (*option.was, option.name)}

    def follows(self, label: str) -> bool:
        return self.when in ("", label)

    def option_named(self, name: str) -> Option | None:
        return self._by_name.get(plain(name))

    def chosen(self, answer: Answer) -> list[Option]:
        """The options of a stored answer, as they are today and in the codebook's order."""
        numbers = answer if isinstance(answer, list) else [answer]
        ids = {self._by_id[number].id for number in numbers if number in self._by_id}
        return [option for option in self.options if option.id in ids]

    def by_id(self, named: Any) -> Answer:
        """Check one answer given by name."""
        if self.kind == Kind.TEXT:
            if not isinstance(named, str) or len(named) > MAX_ANSWER_LENGTH:
                raise Refused(f"“{self.name}” takes a text of at most {MAX_ANSWER_LENGTH:,} characters.")
            return named.strip()
        ids = set()
        for name in named if isinstance(named, list) else [named]:
            if (option := self.option_named(str(name))) is None:
                offered = ", ".join(option.name for option in self.offered)
                raise Refused(f"“{name}” is not an option of “{self.name}”. Its options are: {offered}.")
            ids.add(option.id)
        if self.kind == Kind.MULTIPLE:
            return sorted(ids)
        if len(ids) != 1:
            raise Refused(f"“{self.name}” takes exactly one option.")
        return ids.pop()

    def by_name(self, answer: Answer) -> str | list[str]:
        if isinstance(answer, str):
            return answer
        names = [option.name for option in self.chosen(answer)]
        return names if self.kind == Kind.MULTIPLE else ", ".join(names)

    def agreed(self, answers: Sequence[Answer]) -> Answer | None:
        """What the raters' answers come to; None is a dispute. Several choices are settled one by one."""
        counts = Counter(option.id for answer in answers for option in self.chosen(answer))
        needed = len(answers) // 2 + 1 if self.disputes == Disputes.MAJORITY else len(answers)
        won = sorted(number for number, count in counts.items() if count >= needed)
        if self.kind != Kind.MULTIPLE:
            return won[0] if won else None
        undecided = any(max(count, len(answers) - count) < needed for count in counts.values())
        return None if undecided else won


class Settled(NamedTuple):
    answers: Answers
    disputed: list[Question]


@dataclass(frozen=True)
class Codebook:
    """Retired questions are in `questions` too, since their answers stay."""

    questions: tuple[Question, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.questions)

    @property
    def in_use(self) -> list[Question]:
        return [question for question in self.questions if not question.retired]

    @cached_property
    def _by_name(self) -> dict[str, Question]:
        return {plain(name): asked for asked in self.questions for name in (*asked.was, asked.name)}

    def question_named(self, name: str) -> Question | None:
        return self._by_name.get(plain(name))

    def asked_after(self, label: str) -> list[Question]:
        return [question for question in self.in_use if question.follows(label)]

    def by_id(self, named: Mapping[str, Any]) -> Answers:
        """Check answers given by name. Which questions must be answered is for the caller to say."""
        answers = {}
        for name, answer in named.items():
            if (question := self.question_named(name)) is None:
                raise Refused(f"The codebook has no question called “{name}”.")
            answers[question.key] = question.by_id(answer)
        return answers

    def by_name(self, answers: Answers) -> NamedAnswers:
        return {
            asked.name: asked.by_name(answers[asked.key]) for asked in self.questions if asked.key in answers
        }

    def settle(
        self,
        label: str,
        given: Sequence[Answers],
        decided: Answers | None = None,
        since: Sequence[Answers] = (),
    ) -> Settled:
        """A post's answers, from its label, each rater's current answers and the reviewer's.

        The reviewer's answer wins, unless one of those given `since` the decision contradicts it.
        Free text is never disputed, and is settled only by a reviewer.
        """
        settled = Settled({}, [])
        for question in self.questions:
            key = question.key
            if not question.follows(label):
                continue
            if decided and key in decided:
                later = [question.chosen(answers[key]) for answers in since if key in answers]
                stands = all(chosen == question.chosen(decided[key]) for chosen in later)
                answer = decided[key] if stands else None
            elif question.kind != Kind.TEXT and (
                votes := [answers[key] for answers in given if key in answers]
            ):
                answer = question.agreed(votes)
            else:
                continue
            if answer is not None:
                settled.answers[key] = answer
            elif not question.retired:
                settled.disputed.append(question)
        return settled
