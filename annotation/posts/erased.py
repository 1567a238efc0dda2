"""Keeping an erased text from coming back under another id. Only its hash is left to know it by."""

import re

from annotation.models import Post, Study
from annotation.posts.identity import split_key

RETWEET_MARK = re.compile(r"\brt\s+@[\w.@-]+:?\s*", re.IGNORECASE)


def retweeted_part(text: str) -> str:
    """What follows the last "RT @name". Empty for a post that is no retweet."""
    *before, last = RETWEET_MARK.split(text)
    return last if before else ""


class ErasedTexts:
    def __init__(self, study: Study) -> None:
        erased = Post.objects.filter(study=study, erased=True).values_list("key", "split_key", "source_id")
        self.keys = {key for key, _, _ in erased}
        self.hashes = {digest for _, digest, _ in erased}
        self.hashes_without_id = {digest for _, digest, source_id in erased if source_id is None}

    def __bool__(self) -> bool:
        return bool(self.keys)

    def __contains__(self, text: str) -> bool:
        return split_key(text) in self.hashes

    def would_return(self, key: str, source_id: str | None, text: str) -> bool:
        """Two different ids are two people's posts, however alike. A repeat adds no text anyway."""
        if key in self.keys:
            return False
        if (retweeted := retweeted_part(text)) and (retweeted in self or text in self):
            return True
        return split_key(text) in (self.hashes if source_id is None else self.hashes_without_id)
