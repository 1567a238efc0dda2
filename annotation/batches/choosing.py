"""Which posts go into a round."""

from itertools import chain, islice, zip_longest
from random import Random

from django.db.models import Exists, OuterRef, QuerySet

from annotation.batches.plan import Plan
from annotation.errors import Refused
from annotation.models import Assignment, Batch, Member, Post, Status, Study, Suggestion, Verdict
from annotation.models.posts import REVIEWED_OR_IMPORTED
from annotation.posts.copies import link_copies

ORDER_OF_STRATEGY = {
    Batch.Strategy.UNCERTAIN.value: "margin",
    Batch.Strategy.LIKELY.value: "-score",
    Batch.Strategy.NOVEL.value: "-novelty",
}


def handed_out() -> QuerySet[Assignment]:
    return Assignment.objects.exclude(state=Assignment.State.WITHDRAWN)


def taken_posts(study: Study) -> dict[int, int]:
    """The ids, by fingerprint, of posts that have a label or are on their way to one."""
    labelled = Post.objects.of(study).filter(status__in=[Status.PROVISIONAL, Status.DISPUTED, Status.FINAL])
    in_batches = Post.objects.filter(id__in=handed_out().filter(batch__study=study).values("post"))
    return dict(labelled.values_list("fingerprint", "id").union(in_batches.values_list("fingerprint", "id")))


def available_count(study: Study) -> int:
    """By subtraction, because counting a million unlabelled posts is slow."""
    posts = Post.objects.of(study)
    not_unlabelled = posts.filter(status__in=set(Status) - {Status.UNLABELLED})
    no_vote = handed_out().filter(batch__study=study).exclude(state=Assignment.State.LABELLED, gold_label="")
    waiting = no_vote.filter(post__status=Status.UNLABELLED).values("post").distinct()
    return study.post_count - not_unlabelled.count() - waiting.count()


def gather_pool(study: Study) -> list[int]:
    """The posts that still need an expert. Near-copies are left out, and take their original's label."""
    originals = taken_posts(study)
    free = Post.objects.of(study).filter(
        ~Exists(handed_out().filter(post=OuterRef("id"))), status=Status.UNLABELLED, erased=False
    )
    pool, copies = [], []
    for post_id, fingerprint in free.order_by("id").values_list("id", "fingerprint").iterator(10_000):
        original = originals.setdefault(fingerprint, post_id)
        if original == post_id:
            pool.append(post_id)
        else:
            copies.append((post_id, original))
    link_copies(copies)
    return pool


def choose_posts(study: Study, plan: Plan, rng: Random) -> tuple[list[int], set[int]]:
    """The round's posts in random order, and those among them that the model picked."""
    by_model = plan.strategy != Batch.Strategy.RANDOM
    if by_model and not study.model_version:
        raise Refused("There is no model to choose posts yet. Train one, or choose posts at random.")
    pool = gather_pool(study)
    if not pool:
        raise Refused("Every post is labelled or already in a batch. Import more posts first.")
    count = min(plan.posts, len(pool))
    rng.shuffle(pool)
    if not by_model:
        return pool[:count], set()

    # The random share is drawn first, from the whole pool, or it would not be a fair sample.
    drawn = round(count * plan.random_percent / 100)
    rest = set(pool[drawn:])
    order = ORDER_OF_STRATEGY[plan.strategy]
    ranked = Suggestion.objects.of(study).exclude(**{order.lstrip("-"): None}).order_by(order, "post")
    best = (post_id for post_id in ranked.values_list("post", flat=True).iterator(10_000) if post_id in rest)
    picked = set(islice(best, count - drawn))
    chosen = [*picked, *islice((post_id for post_id in pool if post_id not in picked), count - len(picked))]
    rng.shuffle(chosen)
    return chosen, picked


def choose_gold(expert: Member, count: int, rng: Random) -> list[tuple[int, str]]:
    """Settled posts that are new to the expert, with their labels, from both classes in turn."""
    settled = (
        Post.objects.of(expert.study)
        .filter(REVIEWED_OR_IMPORTED, status=Status.FINAL, erased=False)
        .exclude(id__in=expert.assignments.values("post"))
        .exclude(id__in=expert.decisions.values("post"))
    )
    classes = [
        settled.filter(label=label).order_by("?").values_list("id", "label")[:count] for label in Verdict
    ]
    gold = [post for post in chain.from_iterable(zip_longest(*classes)) if post][:count]
    if len(gold) < count:
        raise Refused(
            f"{expert.name} needs {count} gold posts, but only {len(gold)} are new to them. "
            "Gold posts are those that a reviewer has decided, or that were imported with a label."
        )
    rng.shuffle(gold)
    return gold
