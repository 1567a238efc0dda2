"""Where else a text stands: in its retweets, and in the context and fields of other posts."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import F, Q, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import IContains

from annotation.models import Study
from annotation.posts.erased import retweeted_part
from annotation.posts.filters import PostFilter
from annotation.posts.identity import own_words

# A text that is cut short is known by this much of its start. A shorter one in a field may be a coincidence.
OPENING = 25
CUT_SHORT = re.compile(r"\S*(?:…|\.\.\.)(?:\s*https?://\S+)?\s*$")
# For so few texts, the database can pass over the posts that have none of their words.
FEW = 10


class Echoes(NamedTuple):
    retweet_ids: list[int]
    # By post id, the columns to write instead.
    quoting: dict[int, dict[str, Any]]


class Texts:
    def __init__(self, texts: Collection[str]) -> None:
        self.by_opening = defaultdict(set)
        self.telling_words = set()
        for text in texts:
            words = own_words(retweeted_part(text) or text)
            self.by_opening[words[:OPENING]].add(words)
            # Of A to Z in the text as written too, since the databases ignore the case of no other letters.
            plain = [word for word in re.findall("[a-z0-9]+", words[:OPENING]) if word in text.lower()]
            self.telling_words.add(max(plain, key=len, default=""))

    def __contains__(self, text: str) -> bool:
        words = own_words(text)
        alike = self.by_opening.get(words[:OPENING], set())
        if not alike or words in alike:
            return bool(alike)
        start, was_cut = CUT_SHORT.subn("", text)
        return bool(was_cut) and any(whole.startswith(own_words(start)) for whole in alike)

    def may_stand_in(self) -> Q:
        if len(self.telling_words) > FEW:
            return Q(text__icontains="RT @") | ~Q(context="") | ~Q(fields={})
        columns = [F("text"), F("context"), Cast("fields", TextField())]
        return Q(
            *(IContains(column, word) for word in self.telling_words for column in columns), _connector=Q.OR
        )


def echoes_of(study: Study, texts: Collection[str]) -> Echoes:
    """It reads the whole study, so call it outside a transaction."""
    echoes, erased = Echoes([], {}), Texts(texts)
    if not texts:
        return echoes
    posts = PostFilter().posts(study).filter(erased.may_stand_in(), erased=False)
    for post_id, text, context, fields in posts.values_list("id", "text", "context", "fields").iterator():
        if (retweeted := retweeted_part(text)) and retweeted in erased:
            echoes.retweet_ids.append(post_id)
            continue
        kept = {name: value for name, value in fields.items() if len(value) < OPENING or value not in erased}
        quoted = context and context in erased
        if quoted or kept != fields:
            echoes.quoting[post_id] = {"context": "" if quoted else context, "fields": kept}
    return echoes
