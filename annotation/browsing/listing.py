"""The posts that pass a filter, counted and in order, without reading a large study twice."""

from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Member, Post, Suggestion
from annotation.posts.blindness import check_search, hidden_ids, posts_open_to
from annotation.posts.filters import PostFilter
from annotation.posts.plans import id_among

# Up to this many matches are found in one pass, and then sorted by their ids.
FEW = 3000
# In a larger study, counting many matches would hold up the page.
COUNTED_AT_ONCE = 100_000


class Order(NamedTuple):
    title: Any
    column: str


ORDERS = {
    "imported": Order(_("As imported"), "id"),
    "newest": Order(_("Newest first"), "-posted_at"),
    "oldest": Order(_("Oldest first"), "posted_at"),
    "highest": Order(_("Highest score first"), "-score"),
    "lowest": Order(_("Lowest score first"), "score"),
}


class Listing:
    """Slice it to get posts. Those that lack the date or score by which it is sorted come last."""

    def __init__(self, member: Member, post_filter: PostFilter, sort: str = "") -> None:
        self.member = member
        self.study = member.study
        self.post_filter = post_filter
        self.column = ORDERS[sort or "imported"].column
        check_search(member, post_filter, by_score=self.column.endswith("score"))
        self.matches = post_filter.posts(self.study) & posts_open_to(member)

    @cached_property
    def few_ids(self) -> list[int] | None:
        """None if there are many. Then any stretch of the study soon fills a page."""
        ids = list(self.matches.values_list("id", flat=True)[: FEW + 1])
        return ids if len(ids) <= FEW else None

    def count(self) -> int:
        if not self.post_filter:
            return self.study.post_count - len(hidden_ids(self.member))
        return self.matches.count() if self.few_ids is None else len(self.few_ids)

    @property
    def is_quick_to_count(self) -> bool:
        return not self.post_filter or self.few_ids is not None or self.study.post_count <= COUNTED_AT_ONCE

    def __getitem__(self, part: slice) -> list[Post]:
        posts = self.matches if self.few_ids is None else Post.objects.filter(id_among(self.few_ids))
        in_order, rest = self.sorted_ids(posts)
        ids = list(in_order[part])
        if len(ids) < part.stop - part.start:
            before = part.start + len(ids) if ids or not part.start else in_order.count()
            ids += rest.order_by("id").values_list("id", flat=True)[
                max(part.start - before, 0) : part.stop - before
            ]
        found = Post.objects.in_bulk(ids)
        return [found[post_id] for post_id in ids if post_id in found]

    def sorted_ids(self, posts: QuerySet[Post]) -> tuple[QuerySet[Any, int], QuerySet[Post]]:
        """Also the posts that have no place in the order. Among the others, they would rule out an index."""
        if self.column == "id":
            return posts.order_by("id").values_list("id", flat=True), posts.none()
        rows: QuerySet[Any]
        if self.column.endswith("score"):
            rows, post = Suggestion.objects.of(self.study).filter(score__isnull=False), "post"
            rest = posts.filter(~Exists(rows.filter(post=OuterRef("id"))))
        else:
            rows, post = Post.objects.filter(posted_at__isnull=False), "id"
            rest = posts.filter(posted_at=None)
        # With many matches the database walks the column's index, and asks of each post whether it is one.
        is_a_match = (
            Exists(posts.filter(id=OuterRef(post))) if self.few_ids is None else id_among(self.few_ids, post)
        )
        ties = "-pk" if self.column.startswith("-") else "pk"
        return rows.filter(is_a_match).order_by(self.column, ties).values_list(post, flat=True), rest
