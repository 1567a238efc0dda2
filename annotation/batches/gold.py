from itertools import chain, zip_longest
from random import Random

from annotation.errors import Refused
from annotation.models import Member, Post, Status, Verdict
from annotation.models.posts import REVIEWED_OR_IMPORTED
from annotation.posts.blindness import unseen_by


def choose_gold(expert: Member, count: int, rng: Random) -> list[tuple[int, str]]:
    """Settled posts that are new to the expert, with their labels, from both classes in turn."""
    settled = (
        Post.objects.of(expert.study)
        .filter(REVIEWED_OR_IMPORTED, unseen_by(expert), status=Status.FINAL, erased=False)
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
            "Gold posts are those that a reviewer has decided, or that were imported with a label, "
            "and whose label the expert has not been shown."
        )
    rng.shuffle(gold)
    return gold
