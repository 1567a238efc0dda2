"""Telling near-copies apart from different posts."""

import re
import string
from hashlib import blake2b

LINKS_AND_MENTIONS = re.compile(r"^rt\s+@\w+|https?://\S+|@\w+")
# Quotation and question marks stay: they can turn a slogan into a report of one.
PUNCTUATION = re.compile("[" + re.escape(re.sub('["?]', "", string.punctuation)) + "…’‘]+")


def fingerprint(text: str) -> int:
    """A number shared by texts that differ only in links, mentions, letter case, punctuation and spacing.

    Every word and emoji counts, because one "not" reverses a post and near-copies share a label.
    """
    words = PUNCTUATION.sub("", LINKS_AND_MENTIONS.sub(" ", text.casefold())).split()
    digest = blake2b((" ".join(words) or text).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
