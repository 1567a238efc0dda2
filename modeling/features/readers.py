"""The two readers, and what each is made from. Standard library only."""

import zlib
from dataclasses import dataclass
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
ENGLISH = "english"
MULTILINGUAL = "multilingual"
# The English reader with spaCy's tagger beside it, for the lemmas and counts that the paper uses.
PAPER = "paper"
# Memory and time follow the amount of text, so a longer post is refused and never cut.
MAX_CHARACTERS = 30_000

# Why no model should judge a post.
NO_WORDS = "no-words"
TOO_LONG = "too-long"
OTHER_LANGUAGE = "other-language"


@dataclass(frozen=True)
class ReaderSource:
    repository: str
    revision: str
    languages: frozenset[str]


READERS = {
    ENGLISH: ReaderSource(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        frozenset({"en"}),
    ),
    MULTILINGUAL: ReaderSource(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        # As its model card lists them, under the language identifier's codes.
        frozenset(
            "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "  # noqa: SIM905
            "ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh".split()
        ),
    ),
}


def network_of(reader: str) -> str:
    """The key in `READERS` of the network that this reader runs."""
    if reader not in (*READERS, PAPER):
        raise ValueError(f"There is no reader “{reader}”. Choose {ENGLISH}, {MULTILINGUAL} or {PAPER}.")
    return ENGLISH if reader == PAPER else reader


def is_taught(counterexample: str) -> bool:
    """Whether the readers were tuned on it. Only the others show how a theme scores a new post."""
    return zlib.crc32(counterexample.encode()) % 5 < 3
