"""What an admin decides about a release."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import QuerySet

from annotation.models import Post, Status, Study
from annotation.posts.filters import PostFilter

MAX_NAME_LENGTH = 60
MAX_CREDIT_LENGTH = 200


@dataclass(frozen=True, kw_only=True)
class Options:
    name: str = ""
    licence: str = ""
    creator: str = ""
    url: str = ""
    with_text: bool = False
    labelled_only: bool = False
    # Keeps handles, email addresses and phone numbers.
    unmasked: bool = False
    fields: Sequence[str] = ()
    posts: PostFilter = field(default_factory=PostFilter)

    def chosen_posts(self, study: Study) -> QuerySet[Post]:
        posts = self.posts.posts(study)
        if self.labelled_only:
            return posts.exclude(status=Status.UNLABELLED).exclude(same_as__status=Status.UNLABELLED)
        return posts

    def as_params(self) -> dict[str, Any]:
        return vars(self) | {"posts": self.posts.as_options()}

    @classmethod
    def from_params(cls, params: dict[str, Any]) -> Options:
        return replace(cls(**params), posts=PostFilter.from_options(params.get("posts", {})))
