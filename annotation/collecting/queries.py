"""Turning keywords into X's queries and Mastodon's hashtags."""

import re
from collections.abc import Iterable
from unicodedata import category

from annotation.errors import Refused
from annotation.models import Collection

# By language. The English ones are those that the paper names (section 4.1); the Spanish are model-written.
STARTER_KEYWORDS = {
    "en": {
        "topical_keywords": [
            "immigration",
            "migrant",
            "deport them all",
            "illegal aliens",
            "backcountry",
            "violent",
        ],
        "neutral_keywords": ["sports", "food", "travel", "love", "money"],
    },
    "es": {
        "topical_keywords": [
            *("inmigración", "inmigrantes", "migrantes", "extranjeros", "indocumentados", "ilegales"),
            *("sin papeles", "deportación", "a su país"),
        ],
        "neutral_keywords": ["deportes", "comida", "viajes", "amor", "dinero"],
    },
}
# A keyword ends at a comma or semicolon of any script, unless it stands in quotes.
KEYWORD = re.compile(r'(?:["“][^"“”]*["”]|[^,;，；、،\n])+')
TAGS_ALONE = re.compile(r"[#@]\S+(?:\s+[#@]\S+)+")

MAX_QUERY_LENGTH = 512


def separated(lines: Iterable[str]) -> list[str]:
    """People list keywords with commas, and hashtags with spaces, as often as one on each line."""
    keywords: list[str] = []
    for typed in KEYWORD.findall("\n".join(lines)):
        keywords += typed.split() if TAGS_ALONE.fullmatch(typed.strip()) else [" ".join(typed.split())]
    return list(dict.fromkeys(filter(None, keywords)))


def queries_of(collection: Collection) -> list[tuple[str, bool]]:
    """Each query, and whether it is neutral."""
    queries: dict[str, bool] = {}
    for keywords, neutral in [(collection.topical_keywords, False), (collection.neutral_keywords, True)]:
        keywords = separated(keywords)
        on_x = collection.source == Collection.Source.X
        for query in x_queries(collection, keywords) if on_x else map(hashtag, keywords):
            queries.setdefault(query, neutral)
    return list(queries.items())


def x_queries(collection: Collection, keywords: list[str]) -> list[str]:
    """As few as fit X's limit, since a post that two queries return is fetched twice."""
    filters = ["-is:retweet"]
    if collection.language:
        filters.append(f"lang:{collection.language}")
    if collection.country:
        filters.append(f"place_country:{collection.country}")

    def query(terms: list[str]) -> str:
        return " ".join([f"({' OR '.join(terms)})", *filters])

    groups: list[list[str]] = []
    for term in map(x_term, keywords):
        if groups and len(query([*groups[-1], term])) <= MAX_QUERY_LENGTH:
            groups[-1].append(term)
        else:
            groups.append([term])
    return [query(terms) for terms in groups]


def x_term(keyword: str) -> str:
    """Quoted, so that no keyword acts as an operator. A hashtag or a mention has to stand bare."""
    if re.fullmatch(r"[#@]\w+", keyword):
        return keyword
    words = re.sub(r'["“”\\]', " ", keyword).split()
    if not words:
        raise Refused(f"The keyword {keyword} has no words in it.")
    return f'"{" ".join(words)}"'


def hashtag(keyword: str) -> str:
    # Marks are the vowels of many scripts, and `\w` leaves them out.
    tag = "".join(letter for letter in keyword.lower() if letter == "_" or category(letter)[0] in "LMN")
    if not tag:
        raise Refused(f"The keyword {keyword} cannot be a hashtag, which needs letters.")
    return tag
