"""Which posts a list of ids and links names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from annotation.bulk import chunks
from annotation.models import CollectedPost, Post, Study
from annotation.posts.identity import repeat_key

KEYS_AT_ONCE = 2000
# The groups are what all the addresses of one post have in common. The author's handle is never among them.
ADDRESSES = [
    re.compile(address, re.IGNORECASE)
    for address in (
        r"(?:[\w-]+\.)?(?:\w*twitter|x|fixupx)\.com/(?:[\w/]+/)?status(?:es)?/(\d+)",
        r"(?:[\w-]+\.)?reddit\.com/(?:r/\w+/)?comments/(?:\w+/[^/?#]*/)?(\w+)",
        r"(?:bsky\.app/profile/[^/]+/post|at://[^/]+/app\.bsky\.feed\.post)/(\w+)",
        r"([\w.:-]+)/(?:web/|ap/)?(?:@[\w.-]+|(?:users/[\w.-]+/)?statuses)/(\w+)",
    )
]


def essence(id_or_link: str) -> str:
    address = re.sub("^https?://", "", id_or_link, flags=re.IGNORECASE)
    for pattern in ADDRESSES:
        if found := pattern.match(address):
            return " ".join(found.groups()).lower()
    return id_or_link


def source_ids_named(study: Study, lines: list[str]) -> dict[str, set[str]]:
    """For each line, the ids that it stands for among the study's posts and those still being collected."""
    waiting = set(
        CollectedPost.objects.filter(run__collection__study=study).values_list("source_id", flat=True)
    )
    guesses = {line: spellings(line) for line in lines}
    known = set(waiting)
    for chunk in chunks(list(set().union(*guesses.values())), KEYS_AT_ONCE):
        posts = Post.objects.filter(study=study, key__in=[repeat_key(source_id) for source_id in chunk])
        known.update(map(str, posts.values_list("source_id", flat=True)))
    # A line that is itself a post's id names no other.
    named = {line: {line} if line in known else guesses[line] & known for line in lines}
    if unknown := [line for line in lines if not named[line]]:
        linked = Post.objects.filter(source_id__contains="/", study=study).values_list("source_id", flat=True)
        wanted = {line: essence(line.removeprefix("id:")) for line in unknown}
        found = by_essence(map(str, chain(waiting, linked.iterator())), set(wanted.values()))
        named |= {line: found[wanted[line]] for line in unknown}
    return named


def spellings(line: str) -> set[str]:
    """A CSV export writes `id:17` beside 17, and puts an apostrophe before some ids."""
    bare = line.strip('"').removeprefix("id:").removeprefix("'")
    core = essence(bare)
    # Reddit's data has ids with and without their kind in front.
    kinds = ("t1_", "t3_") if "reddit.com/" in bare else ()
    return {line, bare, core, *(kind + core for kind in kinds)}


def by_essence(source_ids: Iterable[str], wanted: set[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for source_id in source_ids:
        if (core := essence(source_id)) in wanted:
            found[core].add(source_id)
    return found
