"""What it means for a post's text to match a search. The meaning is the same on both databases."""

import re
import unicodedata

from django.contrib.postgres.lookups import TrigramStrictWordSimilar
from django.db import connection
from django.db.models import Q, Value
from django.db.models.functions import Coalesce, StrIndex, Upper
from django.db.models.lookups import Contains, Exact, IContains, IRegex

from annotation.posts.identity import single_spaced
from annotation.sql import run_sql

# Letters and quotation marks that Unicode does not take apart into a plain one and an accent.
PLAIN_FORMS = dict(zip("łøđıħ‘’ʼ“”„«»", 'lodih\'\'\'"""""', strict=True)) | {"æ": "ae", "œ": "oe"}
# The accents of Latin, Greek and Cyrillic, the optional vowels of Hebrew and Arabic, and invisible marks.
# In other scripts such a sign makes another letter.
IGNORED = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200b\ufe0f"
NOT_PLAIN = re.compile(f"[{IGNORED}{''.join(PLAIN_FORMS)}]")
PHRASE_OR_WORD = re.compile(r'"([^"]*)"?|([^ "]+)')
COMMONEST_LETTERS = " aeinorst"

SEARCHED = Coalesce("folded_text", "text")
# PostgreSQL's index of texts holds runs of three letters or digits.
TRIGRAM = 3
LETTER_OR_DIGIT = r"[^\W_]"
# Returns a row only if the extension is there. At 1, "similar to a word" means "is that word".
ASK_FOR_EXACT_WORDS = """
SELECT set_config('pg_trgm.strict_word_similarity_threshold', '1', false)
FROM pg_extension WHERE extname = 'pg_trgm'
"""


def fold(text: str) -> str:
    """Without letter case, accents, curly quotes or runs of spaces. Stored texts rest on this rule."""
    if not text.isascii():
        apart = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
        text = unicodedata.normalize("NFC", NOT_PLAIN.sub(lambda odd: PLAIN_FORMS.get(odd[0], ""), apart))
    return single_spaced(text.lower())


def folded_text(text: str) -> str | None:
    """`Post.folded_text`. None if the text itself will do: both databases ignore the case of A to Z."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return None
    folded = fold(text)
    return None if folded.encode() == text.strip().encode().lower() else folded


def text_matches(q: str) -> Q:
    """A post must have every word, and every phrase between quotes."""
    terms = {(phrase or word).strip() for phrase, word in PHRASE_OR_WORD.findall(fold(q))} - {""}
    # The longest is likely the rarest, and spares most posts the other tests.
    return Q(*map(has_term, sorted(terms or [fold(q) or q], key=lambda term: (-len(term), term))))


def has_term(term: str) -> Q:
    """One or two letters are a whole word: "UK" should not find "duke". Anything else may be part of one."""
    # Chinese has no spaces to mark a word, and no letter case either.
    if len(term) < TRIGRAM and term.isalnum() and (term.isascii() or term != term.upper()):
        return has_word(term)
    return has_part(term)


def has_word(word: str) -> Q:
    # Which other characters the index takes for letters depends on the database's locale.
    if word.isascii() and connection.vendor == "postgresql" and run_sql(ASK_FOR_EXACT_WORDS):
        # When PostgreSQL expects many matches it reads posts in order, and this spares most of them the
        # slow test. Unlike `icontains`, it does not change how many matches are expected.
        lacks_the_letters = Exact(StrIndex(Upper(SEARCHED), Value(word.upper())), 0)
        return ~Q(lacks_the_letters) & Q(TrigramStrictWordSimilar(Upper(SEARCHED), word))
    # The first test is much the quicker, and leaves few posts for the second.
    return has_part(word) & Q(IRegex(SEARCHED, f"(?<!{LETTER_OR_DIGIT}){word}(?!{LETTER_OR_DIGIT})"))


def has_part(part: str) -> Q:
    if part == part.upper() and not re.search(f"{LETTER_OR_DIGIT}{{{TRIGRAM}}}", part):
        # No index helps to find an emoji, and changing the case of every text would take most of the time.
        return Q(Contains(SEARCHED, part))
    whole, rest = Q(IContains(SEARCHED, part)), part.lstrip(COMMONEST_LETTERS)
    if connection.vendor == "sqlite" and rest != part and len(rest) > 1:
        # SQLite reads every text, and stops wherever the first letter occurs. A rarer one halves its time.
        return Q(IContains(SEARCHED, rest)) & whole
    return whole
