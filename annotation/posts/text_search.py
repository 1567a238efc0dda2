"""What it means for a post's text to match a search. The meaning is the same on both databases."""

import re

from django.contrib.postgres.lookups import TrigramStrictWordSimilar
from django.db import connection
from django.db.models import Q, Value
from django.db.models.functions import StrIndex, Upper
from django.db.models.lookups import Exact

from annotation.sql import run_sql

# PostgreSQL's index of texts holds runs of three letters or digits.
TRIGRAM = 3
LETTER_OR_DIGIT = r"[^\W_]"
# Returns a row only if the extension is there. At 1, "similar to a word" means "is that word".
ASK_FOR_EXACT_WORDS = """
SELECT set_config('pg_trgm.strict_word_similarity_threshold', '1', false)
FROM pg_extension WHERE extname = 'pg_trgm'
"""


def text_matches(q: str) -> Q:
    """One or two letters are a whole word: "UK" should not find "duke". Anything else may be part of one."""
    # Chinese has no spaces to mark a word, and no letter case either.
    if len(q) < TRIGRAM and q.isalnum() and (q.isascii() or has_case(q)):
        return has_word(q)
    return has_part(q)


def has_word(word: str) -> Q:
    # Which other characters the index takes for letters depends on the database's locale.
    if word.isascii() and connection.vendor == "postgresql" and run_sql(ASK_FOR_EXACT_WORDS):
        # When PostgreSQL expects many matches it reads posts in order, and this spares most of them the
        # slow test. Unlike `icontains`, it does not change how many matches are expected.
        lacks_the_letters = Exact(StrIndex(Upper("text"), Value(word.upper())), 0)
        return ~Q(lacks_the_letters) & Q(TrigramStrictWordSimilar(Upper("text"), word))
    # The first test is much the quicker, and leaves few posts for the second.
    return has_part(word) & Q(text__iregex=f"(?<!{LETTER_OR_DIGIT}){word}(?!{LETTER_OR_DIGIT})")


def has_part(part: str) -> Q:
    indexed = len(part) >= TRIGRAM and any(map(str.isalnum, part))
    if not (indexed or has_case(part)):
        # Every text has to be read, which takes half as long if case is left alone.
        return Q(text__contains=part)
    if connection.vendor == "sqlite" and has_case(re.sub("[A-Za-z]", "", part)):
        # SQLite's own comparison ignores the case of A to Z only.
        return Q(text__iregex=re.escape(part))
    return Q(text__icontains=part)


def has_case(text: str) -> bool:
    return text.lower() != text.upper()
