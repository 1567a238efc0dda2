"""A post's three keys: whether it is a repeat, whether it is a near-copy, and its split in a release."""

import re
import string
from hashlib import blake2b

LONGEST_ID_IN_A_KEY = 90
# The retweet mark; and a link, or a mention with or without its server. An email address is none of these.
# Every imported post goes through these, and in one expression they take three times as long.
RETWEET_MARK = re.compile(r"\s*rt\s+@\w+:?")
LINK_OR_MENTION = re.compile(r"https?://\S+|@(?<!\w@)\w+(?:@\w[\w.-]*\w)?")

TEST_ONE_IN = 5
SPLIT_IGNORES_START = re.compile(r"rt\s+@\w+")
SPLIT_IGNORES_WORDS = re.compile(r"https?://\S+|@\w+")
SPLIT_IGNORES_MARKS = re.sub('["?]', "", string.punctuation).encode()


def repeat_key(source_id: str | None, text: str = "", context: str = "") -> str:
    """`Post.key`. A second import of the same key is a repeat, and adds no post."""
    if source_id is None:
        return "text:" + digest(joined(single_spaced(text), single_spaced(context)), 16).hex()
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
    rest = (
        without(SPLIT_IGNORES_START, SPLIT_IGNORES_WORDS, text)
        .replace("…", "")
        .replace("’", "")
        .replace("‘", "")
    )
    words = single_spaced(rest.encode().translate(None, SPLIT_IGNORES_MARKS).decode())
    return int.from_bytes(digest(words or text, 8), signed=True)


def split_of(key: int) -> str:
    return "train" if key % TEST_ONE_IN else "test"


def own_words(text: str) -> str:
    """A text that is nothing but links or mentions is like no other."""
    return single_spaced(without(RETWEET_MARK, LINK_OR_MENTION, text)) or text


def without(start: re.Pattern[str], words: re.Pattern[str], text: str) -> str:
    text = text.casefold()
    if "@" not in text and "://" not in text:
        return text
    if mark := start.match(text):
        # With its last letter, since an @ that follows a letter is no mention.
        return words.sub(" ", text[mark.end() - 1 :])[1:]
    return words.sub(" ", text)


def single_spaced(text: str) -> str:
    """An import does this three times to every post, and most can be spared being taken apart into words."""
    if not text.isprintable():
        return " ".join(text.split())
    while "  " in text:
        text = text.replace("  ", " ")
    return text.strip()


def joined(text: str, context: str) -> str:
    return f"{text}\0{context}" if context else text


def digest(text: str, size: int) -> bytes:
    return blake2b(text.encode(), digest_size=size).digest()
