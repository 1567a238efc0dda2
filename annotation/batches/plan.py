"""What an admin asks for in one round of batches."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from random import Random

from annotation.batches.dealing import deal, split
from annotation.errors import Refused
from annotation.models import Member, Round, StoredFrame
from annotation.posts.filters import PostFilter

MAX_POSTS = 100_000
MAX_ASSIGNMENTS = 200_000
MAX_BATCHES_EACH = 100


@dataclass(frozen=True, kw_only=True)
class Plan:
    experts: Sequence[Member]
    posts: int
    post_filter: PostFilter = field(default_factory=PostFilter)
    batches_each: int = 4
    shared_percent: int = 10
    raters: int = 2
    mix_disciplines: bool = False
    strategy: str = Round.Strategy.RANDOM.value
    random_percent: int = 20
    gold_each: int = 0
    calibration: bool = False
    assisted: bool = False
    due: date | None = None

    def arrange(
        self, posts: Sequence[int], rng: Random, skipped_by: Mapping[int, Collection[int]] | None = None
    ) -> dict[Member, list[list[int]]]:
        """Each expert's batches of these posts, which come in random order."""
        experts = {expert.id: expert for expert in self.experts}
        if self.calibration:
            shared, raters = len(posts), len(experts)
        else:
            shared = round(len(posts) * self.shared_percent / 100) if len(experts) > 1 else 0
            raters = self.raters
        if len(posts) + shared * (raters - 1) > MAX_ASSIGNMENTS:
            raise Refused(f"One round can ask for {MAX_ASSIGNMENTS:,} labels at most. Choose fewer posts.")
        hands = deal(
            posts,
            {expert.id: expert.group for expert in self.experts},
            shared=shared,
            raters=raters,
            mix_disciplines=self.mix_disciplines and not self.calibration,
            rng=rng,
            skipped_by=skipped_by,
        )
        count = 1 if self.calibration else self.batches_each
        return {experts[expert_id]: split(hand, count) for expert_id, hand in hands.items()}


@dataclass(frozen=True)
class Choice:
    """A round that is drawn and not yet saved."""

    round: Round
    # A post's id, its rule and its probability.
    draws: list[tuple[int, str, float | None]]
    frame: StoredFrame | None


@dataclass(frozen=True)
class Share:
    """One expert's line in the preview."""

    expert: Member
    batches: int
    posts: int

    @property
    def batch_size(self) -> int:
        return round(self.posts / max(self.batches, 1))


def preview(plan: Plan, available: int) -> list[Share]:
    arranged = plan.arrange(range(min(plan.posts, available)), Random(0))
    return [
        Share(expert, len(batches), sum(len(batch) + plan.gold_each for batch in batches))
        for expert, batches in arranged.items()
    ]
