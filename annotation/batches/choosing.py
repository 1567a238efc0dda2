"""Which posts go into a round. This module loads NumPy, so pages import it when they need it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from annotation.batches.census import Census
from annotation.batches.drawing import Drawn, Pool, draw_evenly
from annotation.batches.frame import Array
from annotation.batches.plan import Choice, Plan
from annotation.batches.progress import JUDGED, skipped_by, waiting_in_batches, waiting_in_files
from annotation.errors import Refused
from annotation.models import Draw, Member, Post, Round, Status, StoredFrame, Study, Suggestion
from annotation.posts.copies import link_copies
from annotation.posts.filters import PostFilter
from annotation.words import counted

ORDER_OF_STRATEGY = {
    Round.Strategy.UNCERTAIN.value: "margin",
    Round.Strategy.LIKELY.value: "-score",
    Round.Strategy.NOVEL.value: "-novelty",
}


@dataclass(frozen=True)
class Stock:
    """The posts that a new round could have."""

    census: Census
    post_filter: PostFilter
    pool: Pool
    # Near-copies that do not follow their original yet.
    loose_copies: Array
    # The newest round when the posts were read.
    after_round: int

    @property
    def size(self) -> int:
        return len(self.pool.candidates)

    @property
    def stands_for_others(self) -> bool:
        return not depends_on_the_work(self.post_filter)

    def require_posts(self) -> None:
        if self.size:
            return
        if self.pool.in_scope.any():
            which = "post that passes this filter" if self.post_filter else "post"
            raise Refused(
                f"Every {which} is labelled, already in a batch or a sample, or was skipped by these experts."
            )
        raise Refused("No post passes this filter." if self.post_filter else "The study has no posts yet.")

    def chosen(self, entry: Round, drawn: Drawn, rule: str, picked: Collection[int] = ()) -> Choice:
        """Near-copies now start to follow their originals, since only originals are labelled."""
        ids, study = self.census.ids, self.census.study
        copies, originals = ids[self.loose_copies], ids[self.pool.originals[self.loose_copies]]
        link_copies(list(zip(copies.tolist(), originals.tolist(), strict=True)))
        entry.study, entry.number, entry.pool_size = study, self.after_round + 1, self.size
        entry.post_filter, entry.model_version = self.post_filter.as_options(), study.model_version
        by_chance = zip(ids[drawn.posts].tolist(), drawn.probabilities.tolist(), strict=True)
        draws: list[tuple[int, str, float | None]] = [(post, rule, chance) for post, chance in by_chance]
        draws += [(post, entry.strategy, None) for post in picked]
        if not self.stands_for_others:
            return Choice(entry, draws, None)
        packed = drawn.frame.packed(ids)
        return Choice(entry, draws, StoredFrame(first_post_id=ids[0], codes=packed, rates=drawn.frame.rates))


def depends_on_the_work(post_filter: PostFilter) -> bool:
    """Whether a post may pass it because of having been drawn. No estimate holds for such a set of posts."""
    return bool(post_filter.uses_labels or post_filter.uses_model or post_filter.round or post_filter.batch)


def stock_of(census: Census, post_filter: PostFilter, experts: Collection[Member] = ()) -> Stock:
    study, units = census.study, census.units
    after_round = study.rounds.count()
    if Status.UNLABELLED in post_filter.status:
        # True of every post that can be drawn.
        post_filter = replace(post_filter, status=())
    posts = Post.objects.of(study)
    taken = census.among(posts.filter(status__in=JUDGED))
    taken |= census.among(waiting_in_batches(study), "post") | census.among(waiting_in_files(study), "post")
    following = census.among(posts.filter(status=Status.DUPLICATE))
    spare = ~(taken | following | census.erased)

    # Later assignments win, so each unit gets its first taken post, or else its first spare one.
    original_of = np.arange(len(census))
    for rank in (spare, taken):
        backwards = np.flatnonzero(rank)[::-1]
        original_of[units[backwards]] = backwards
    originals = original_of[units]
    skips = skipped_by(study)
    unwanted = [post for post, who in skips.items() if experts and all(one.id in who for one in experts)]
    free = (spare & ~census.marked(unwanted))[originals]
    pool = Pool(originals, census.passing(post_filter) & ~census.erased, free)
    loose = np.flatnonzero(spare & (originals != np.arange(len(census))))
    return Stock(census, post_filter, pool, loose, after_round)


def check_strategy(study: Study, plan: Plan) -> None:
    if plan.strategy == Round.Strategy.RANDOM:
        return
    if not study.model_version:
        raise Refused("There is no model to choose posts yet. Train one, or choose posts at random.")
    if unscored := Suggestion.objects.lacking(study).count():
        raise Refused(
            f"The model has yet to score {counted(unscored, 'new post')}, and would pass over them. "
            "Wait until the Model page shows that it has finished, or choose posts at random."
        )


def choose_posts(study: Study, plan: Plan, seed: int | None) -> Choice:
    check_strategy(study, plan)
    stock = stock_of(Census(study), plan.post_filter, plan.experts)
    stock.require_posts()
    census, count = stock.census, min(plan.posts, stock.size)
    picked: list[int] = []
    if order := ORDER_OF_STRATEGY.get(plan.strategy):
        offered = set(census.ids[stock.pool.candidates].tolist())
        ranked = Suggestion.objects.of(study).exclude(**{order.lstrip("-"): None}).order_by(order, "post")
        best = (post for post in ranked.values_list("post", flat=True).iterator(10_000) if post in offered)
        picked = list(islice(best, count - round(count * plan.random_percent / 100)))
    # The picks count for themselves, and the random share stands for all the other posts.
    rest = stock.pool.without(census.positions(picked))
    drawn = draw_evenly(rest, count - len(picked), census.levels, np.random.default_rng(seed))
    return stock.chosen(Round(strategy=plan.strategy), drawn, Draw.Rule.RANDOM.value, picked)
