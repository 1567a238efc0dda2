"""A measuring round: as many posts as an answer of some precision needs, drawn with the model's guidance."""

import io
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import xlsxwriter
from django.db import transaction

from annotation.batches.actions import deal_round, save_round
from annotation.batches.choosing import stock_of
from annotation.batches.drawing import demands_for, draw_guided, even_demands
from annotation.batches.frame import MAX_STRATA, SCORES, Array
from annotation.batches.plan import MAX_POSTS, Choice, Plan
from annotation.bulk import chunks
from annotation.errors import Refused
from annotation.findings import wording
from annotation.findings.asking import LEAST_MARGIN, MOST_MARGIN, Aim
from annotation.findings.estimates import Estimate
from annotation.findings.estimator import Groups
from annotation.findings.evidence import Evidence
from annotation.findings.figures import as_csv
from annotation.findings.survey import LEAST_LABELS
from annotation.log import log_action
from annotation.models import Batch, Draw, Member, Post, Round, Study, Suggestion
from annotation.words import counted

# Standard errors in half an interval, and a little more so that the aim is usually met.
ERRORS_IN_A_MARGIN = 2.1
# How much of a label's variance a model is assumed to leave, however sure it is.
DISTRUST = 0.1


class Design:
    """How many posts an aim takes, and from which groups."""

    def __init__(self, study: Study, aim: Aim, experts: Collection[Member] = ()) -> None:
        if aim.margin is not None and not LEAST_MARGIN <= aim.margin <= MOST_MARGIN:
            raise Refused(f"A margin is from {LEAST_MARGIN} to {MOST_MARGIN} points.")
        self.aim, self.evidence = aim, Evidence(study)
        self.stock = stock_of(self.evidence.census, aim.post_filter, experts)
        if not self.stock.stands_for_others:
            raise Refused(wording.ONLY_COUNTS)
        self.stock.require_posts()
        pool, self.levels = self.stock.pool, self.evidence.census.levels

        groups = self.evidence.census.grouping(aim.by).groups
        present = np.bincount(groups[pool.in_scope], minlength=groups.max() + 1) > 0
        self.group_count, self.groups = int(present.sum()), np.maximum(np.cumsum(present) - 1, 0)[groups]
        if self.group_count > MAX_STRATA:
            raise Refused(
                f"A round can be spread over {MAX_STRATA} groups, and by {wording.grouping_name(aim.by)} "
                f"there are {self.group_count:,}. Filter the posts, or choose larger groups."
            )
        if aim.margin is None:
            self.demands, self.needed = even_demands(pool, self.groups, self.group_count), self.stock.size
        else:
            self.demands, self.needed = demands_for(
                pool,
                self.levels,
                self.label_variances,
                self.groups,
                self.allowed(aim.margin),
                2 * LEAST_LABELS,
            )
        self.count = min(self.needed, aim.posts or self.needed, self.stock.size)
        if not self.count:
            raise Refused(
                f"The findings are already within ±{aim.margin:g} points, as far as new posts can help."
            )
        if self.count > MAX_POSTS:
            raise Refused(
                f"That needs {self.count:,} posts, and one round can have {MAX_POSTS:,}. Ask for less."
            )

    @cached_property
    def label_variances(self) -> Array:
        """At each level of the score. With neither a model nor an estimate, the worst case."""
        in_scope = self.stock.pool.in_scope
        guess = SCORES[self.levels[in_scope]].mean()
        so_far = self.so_far(in_scope.astype(int) - 1, 1)[0]
        if so_far.interval and not self.levels.any():
            guess = np.clip(0.5, *so_far.interval)
        variances = (1 - DISTRUST) * SCORES * (1 - SCORES) + DISTRUST * guess * (1 - guess)
        variances[0] = guess * (1 - guess)
        return variances

    def so_far(self, groups: Array, count: int) -> list[Estimate]:
        return Groups(self.evidence.survey, groups, count).estimates(self.evidence.xenophobic)

    def allowed(self, margin: float) -> Array:
        """The variance of each group's total that this round may have, beside the rounds so far."""
        groups = np.where(self.stock.pool.in_scope, self.groups, -1)
        variances = []
        for found in self.so_far(groups, self.group_count):
            now = (
                50 * (found.interval[1] - found.interval[0])
                if found.interval and not found.uncovered
                else np.inf
            )
            if now <= margin:
                variances.append(np.inf)
                continue
            lacking = (100 * ERRORS_IN_A_MARGIN / margin) ** 2 - (0 if found.counted else (196 / now) ** 2)
            variances.append((found.posts + found.uncovered * (found.share is not None)) ** 2 / lacking)
        return np.array(variances)

    @property
    def unfinished(self) -> int:
        return self.evidence.unfinished(self.stock.pool.in_scope)

    @cached_property
    def unscored(self) -> int:
        return Suggestion.objects.lacking(self.evidence.study).count()

    def draw(self, seed: int | None, in_file: bool = False) -> Choice:
        rng = np.random.default_rng(seed)
        drawn = draw_guided(self.stock.pool, self.count, self.levels, self.groups, self.demands, rng)
        entry = Round(strategy=Round.Strategy.MEASURING.value, spread=self.aim.by, in_file=in_file)
        return self.stock.chosen(
            entry, drawn, (Draw.Rule.GUIDED if self.levels.any() else Draw.Rule.RANDOM).value
        )


def create_measuring_round(*, by: Member, aim: Aim, plan: Plan, seed: int | None = None) -> list[Batch]:
    """The plan says only who labels it."""
    return deal_round(by=by, plan=plan, choice=Design(by.study, aim, plan.experts).draw(seed), seed=seed)


def write_sample(
    *, study: Study, aim: Aim, write: Callable[[bytes], None], workbook: bool = False, seed: int | None = None
) -> Round:
    """A round for labelling elsewhere, in random order. If `write` fails, there is no round."""
    choice = Design(study, aim).draw(seed, in_file=True)
    rows = rows_of([post_id for post_id, _, _ in choice.draws])
    content = as_workbook(rows) if workbook else as_csv(rows).encode()
    with transaction.atomic():
        entry = save_round(choice)
        log_action(study, None, f"Wrote round {entry.number} to a file: {counted(len(choice.draws), 'post')}")
        write(content)
    return entry


def rows_of(post_ids: list[int]) -> list[list[str | None]]:
    """No score and no probability, since whoever labels it must be blind."""
    rows: dict[int, list[str | None]] = {}
    for some in chunks(post_ids, 2000):
        posts = Post.objects.filter(id__in=some).values_list("id", "source_id", "text", "context")
        rows |= {post_id: cells for post_id, *cells in posts}
    columns = ["id", "text", *["context"] * any(context for _, _, context in rows.values())]
    return [[*columns], *(rows[post_id][: len(columns)] for post_id in post_ids)]


def as_workbook(rows: list[list[str | None]]) -> bytes:
    """A spreadsheet that opens a CSV file rounds its long ids and may garble its accents."""
    file = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.set_column(1, len(rows[0]) - 1, 80, book.add_format({"text_wrap": True}))
        for number, row in enumerate([[*rows[0], "label"], *rows[1:]]):
            if sheet.write_row(number, 0, row):
                raise Refused("A drawn post is too long for a cell of a workbook. Write the round as CSV.")
    return file.getvalue()
