"""A post's three keys: whether it is a repeat, whether it is a near-copy, and its split in a release."""

import re
import string
from hashlib import blake2b

LONGEST_ID_IN_A_KEY = 90
# The retweet mark, a link, or a mention with or without its server. An email address is none of these.
NOT_THE_AUTHORS_WORDS = re.compile(r"^\s*rt\s+@\w+:?|https?://\S+|@(?<!\w@)\w+(?:@\w[\w.-]*\w)?")

TEST_ONE_IN = 5
SPLIT_IGNORES_WORDS = re.compile(r"^rt\s+@\w+|https?://\S+|@\w+")
SPLIT_IGNORES_MARKS = re.compile("[" + re.escape(re.sub('["?]', "", string.punctuation)) + "…’‘]+")


def repeat_key(source_id: str | None, text: str = "", context: str = "") -> str:
    """`Post.key`. A second import of the same key is a repeat, and adds no post."""
    if source_id is None:
        return "text:" + digest(joined(" ".join(text.split()), " ".join(context.split())), 16).hex()
    if len(source_id) > LONGEST_ID_IN_A_KEY:
        return "long:" + digest(source_id, 16).hex()
    return "id:" + source_id


def fingerprint(text: str, context: str = "") -> int:
    """`Post.fingerprint`. Near-copies share it, and so share a label.

    They differ only in links, mentions, the retweet mark, letter case and spacing. Everything else counts,
    because one comma, bracket or emoji can reverse a post, and so can the post that it answers.
    """
    return int.from_bytes(digest(joined(own_words(text), context and own_words(context)), 8), signed=True)


def split_key(text: str) -> int:
    """`Post.split_key`. Published results rest on it, so this rule must never change.

    It ignores more than `fingerprint` does, which keeps almost equal texts on one side of a release.
    """
    words = SPLIT_IGNORES_MARKS.sub("", SPLIT_IGNORES_WORDS.sub(" ", text.casefold())).split()
    return int.from_bytes(digest(" ".join(words) or text, 8), signed=True)


def split_of(key: int) -> str:
    return "train" if key % TEST_ONE_IN else "test"


def own_words(text: str) -> str:
    """A text that is nothing but links or mentions is like no other."""
    return " ".join(NOT_THE_AUTHORS_WORDS.sub(" ", text.casefold()).split()) or text


def joined(text: str, context: str) -> str:
    return f"{text}\0{context}" if context else text


def digest(text: str, size: int) -> bytes:
    return blake2b(text.encode(), digest_size=size).digest()
