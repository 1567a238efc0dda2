"""A study's labels and rounds, read into the estimator."""

import json
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property, partial

import numpy as np
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from annotation.batches.census import Census, JoinedIds, numbers_in
from annotation.batches.frame import Array, Frame
from annotation.batches.progress import skips_in, waiting_in_batches, waiting_in_files
from annotation.codebook.book import Option, Question
from annotation.findings.estimator import Outcome
from annotation.findings.survey import Sample, Survey
from annotation.importing.undoing import earlier_posts_touched
from annotation.models import (
    XENOPHOBIC,
    Assignment,
    Draw,
    Member,
    Post,
    Round,
    Status,
    StoredFrame,
    Study,
    Verdict,
)
from annotation.posts.blindness import hidden_ids
from annotation.posts.fields import FieldValue

SETTLED = (Status.FINAL, Status.PROVISIONAL)
# Labels from elsewhere may have been sought out, unless they finish nearly all that a round had left.
NEARLY_ALL = 0.8


class Evidence:
    def __init__(self, study: Study, hidden: Collection[int] = ()) -> None:
        """The labels of the `hidden` posts are left out, since a narrow filter would give them away."""
        self.study, self.census = study, Census(study)
        census, posts = self.census, Post.objects.of(study)
        self.shown = ~census.marked(list(hidden))
        if hidden:
            self.shown = ~np.isin(census.units, census.units[~self.shown])
        self.labelled, self.is_xenophobic = np.zeros((2, len(census)), bool)
        with_labels = [posts.filter(status__in=SETTLED)]
        if census.erased_ids:
            # An erased post has no words to be a near-copy by, so these have only the label that they took.
            erased = Post.objects.of(study).filter(erased=True)
            with_labels += [erased, posts.filter(same_as__in=erased)]
        for rows in with_labels:
            for label, ids in rows.values_list("label").annotate(ids=JoinedIds("id")):
                marks = census.marked(numbers_in(ids)) & self.shown
                self.labelled |= marks & (label in Verdict.values)
                self.is_xenophobic |= marks & (label == XENOPHOBIC)
        self.unsettled = census.among(posts.filter(status=Status.DISPUTED)) & self.shown
        self.unsettled |= census.among(skips_in(study), "post") & self.shown
        self.rounds = list(study.rounds.all())
        self.samples = self.read_samples()
        self.survey = Survey(
            units=census.units,
            labelled=self.labelled,
            unsettled=self.unsettled,
            erased=census.erased,
            samples=self.samples,
        )

    @cached_property
    def xenophobic(self) -> Outcome:
        return Outcome(self.survey, self.is_xenophobic)

    @cached_property
    def weights(self) -> Array:
        return self.survey.weights()

    def unfinished(self, among: Array) -> int:
        """Posts that were drawn by chance, and that still wait for their labels."""
        census, survey = self.census, self.survey
        waiting = census.among(waiting_in_batches(self.study), "post")
        waiting |= census.among(waiting_in_files(self.study), "post")
        by_chance = np.zeros(len(census), bool)
        for sample in self.samples:
            by_chance[sample.posts] = np.isfinite(sample.probabilities) & (sample.frame is not None)
        return int((waiting & by_chance & among & ~survey.known & ~survey.unsettled).sum())

    def read_samples(self) -> list[Sample]:
        census = self.census
        draws: dict[int, list[tuple[Array, float]]] = defaultdict(lambda: [(np.zeros(0, int), 1)])
        alike = Draw.objects.filter(round__study=self.study).values_list("round", "probability")
        for round_id, probability, ids in alike.annotate(ids=JoinedIds("post")):
            draws[round_id].append((numbers_in(ids), probability or np.nan))
        states = [Assignment.State.LABELLED, Assignment.State.SKIPPED]
        answered = Assignment.objects.filter(batch__study=self.study, state__in=states)
        by_experts = dict(answered.values_list("batch__round").annotate(ids=JoinedIds("post")))
        framed = set(StoredFrame.objects.filter(round__study=self.study).values_list("round", flat=True))

        looked_at = self.labelled | self.unsettled
        drawn_later = np.zeros(len(census), bool)
        samples = []
        for entry in reversed(self.rounds):
            lists, chances = zip(*draws[entry.id], strict=True)
            posts = census.positions(np.concatenate(lists))
            probabilities = np.repeat(chances, list(map(len, lists)))
            posts, probabilities = posts[posts >= 0], probabilities[posts >= 0]
            if not entry.in_file:
                reached = census.marked(numbers_in(by_experts.get(entry.id)))[posts]
            elif looked_at[posts].all():
                reached = looked_at[posts]
            else:
                reached = (looked_at & ~drawn_later & ~self.labelled_in_passing(entry))[posts]
            if looked_at[posts][~reached].sum() >= NEARLY_ALL * (~reached).sum():
                reached = looked_at[posts]
            drawn_later[posts] = True
            frame = partial(self.frame_of, entry) if entry.id in framed else None
            guided = entry.strategy == Round.Strategy.MEASURING
            samples.append(Sample(entry.number, posts, probabilities, reached, frame, guided))
        return samples[::-1]

    def labelled_in_passing(self, entry: Round) -> Array:
        """By a later import that was mostly about other posts than those of the samples."""
        found = np.zeros(len(self.census), bool)
        in_files = self.census.among(
            Draw.objects.filter(round__study=self.study, round__in_file=True), "post"
        )
        for later in self.study.imports.filter(created_at__gte=entry.created_at, undone_at=None):
            touched = self.census.marked(sorted(earlier_posts_touched(later)))
            if (touched & in_files).sum() < touched.sum() / 2:
                found |= touched
        return found

    def frame_of(self, entry: Round) -> Frame:
        stored = StoredFrame.objects.get(round=entry)
        return Frame.unpacked(bytes(stored.codes), stored.first_post_id, stored.rates, self.census.ids)


def evidence_for(member: Member) -> Evidence:
    return Evidence(member.study, list(hidden_ids(member)))


class Answers:
    """The settled answers to one question of the codebook."""

    def __init__(self, evidence: Evidence, question: Question) -> None:
        self.evidence, self.question = evidence, question
        census = evidence.census
        self.asked = evidence.labelled.copy()
        if question.when:
            self.asked &= evidence.is_xenophobic == (question.when == XENOPHOBIC)
        posts = Post.objects.of(evidence.study).filter(Q(label=question.when) if question.when else Q())
        self.posts_with: dict[int, Array] = {
            option.id: np.zeros(len(census), bool) for option in question.options
        }
        self.answered = np.zeros(len(census), bool)
        answer = Cast(FieldValue(question.key, "answers"), TextField())
        for given, ids in posts.filter(status__in=SETTLED).values_list(answer).annotate(ids=JoinedIds("id")):
            if given is not None:
                those = census.positions(numbers_in(ids))
                those = those[(those >= 0) & self.asked[those]]
                self.answered[those] = True
                for option in question.chosen(json.loads(given)):
                    self.posts_with[option.id][those] = True
        self.missing = self.asked & ~self.answered

    def chose(self, option: Option) -> Array:
        return self.posts_with[option.id]

    @cached_property
    def by_label(self) -> list[tuple[Array, Array, Array]]:
        """For each label: the posts without an answer, those with one, and the weights of the latter."""
        found = []
        for alike in (self.evidence.is_xenophobic, ~self.evidence.is_xenophobic):
            answered = np.flatnonzero(self.answered & alike)
            found.append(
                (
                    np.flatnonzero(self.missing & alike),
                    answered,
                    np.maximum(self.evidence.weights[answered], 1),
                )
            )
        return found

    def outcome(self, option: Option) -> Outcome:
        """A post without an answer is taken to be like those with the same label that have one."""
        values = self.chose(option).astype(np.float32)
        for missing, answered, weights in self.by_label:
            values[missing] = values[answered] @ weights / max(weights.sum(), 1)
        return Outcome(self.evidence.survey, values, self.missing)
