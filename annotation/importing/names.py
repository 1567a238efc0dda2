"""What the name of a column suggests."""

import re
from collections.abc import Sequence
from functools import lru_cache

# Simplified, and best first.
USUAL_NAMES = {
    "text": "fulltext text tweettext posttext tweet rawcontent content post body message commenttext "
    "textoriginal videodescription sentence texto texte mensaje tweets posts texts comment",
    "id": "tweetid idstr statusid postid sourceid commentid messageid textid id",
    "label": "label finallabel goldlabel class labels xenophobic isxenophobic xenophobia xeno annotation "
    "choice etiqueta clase",
    "rater": "annotator rater annotatorid raterid annotatorname ratername coder coderid expert labeller "
    "labeler workerid anotador",
    "context": "context parenttext parentbody quotedtext replytotext inreplytotext contexto",
    "date": "createdat postedat date datetime timestamp created createdutc postcreated published publishedat "
    "createdtime creationtime createtime fecha datum",
    "language": "language lang idioma",
    "platform": "platform",
}
# These mean something only beside a rater.
RATERS_NAMES = {
    "group": "discipline ratergroup annotatorgroup group grupo",
    "note": "note",
    "verdict": "finallabel goldlabel",
}
# A repeated heading has its position after it.
REPEATED = re.compile(r" \(\d+\)$")
# MongoDB puts ids and dates inside their types: `id.$numberLong`.
MONGO_TYPE = re.compile(r"(\.\$(number\w+|date|oid))+$")
# A word in the name of a column that tells who wrote the post.
AUTHOR = re.compile(
    r"\b(user(name|id)?s?|author(id|name)?s?|autor|usuario|screen ?name|handle|account|owner|sender|from|"
    r"creator|poster|profile|avatar|bio|nick(name)?|e ?mail|phone|mentions?|mentioned|facebook id|posted by|"
    r"(first|last|full|real|display|page|sur) ?name(?<!place full name))\b|^(name|nombre|did)$"
)


@lru_cache(maxsize=4096)
def simplified(name: str) -> str:
    return "".join(filter(str.isalnum, name[:100].casefold()))


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def names_an_author(name: str) -> bool:
    return bool(AUTHOR.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()))


def usual_columns(role: str, columns: Sequence[str], inside: str = "") -> list[str]:
    """Best first. Those of the nested object `inside`, such as "data.", win over all others."""
    usual = (USUAL_NAMES | RATERS_NAMES)[role].split()
    names = {
        column: simplified(MONGO_TYPE.sub("", REPEATED.sub("", column.removeprefix(inside))))
        for column in columns
        if column.startswith(inside)
    }
    found = sorted(
        (column for column in names if names[column] in usual), key=lambda column: usual.index(names[column])
    )
    return found or (usual_columns(role, columns) if inside else [])


def find_column(role: str, columns: Sequence[str], chosen: str = "") -> str | None:
    if not chosen:
        return next(iter(usual_columns(role, columns)), None)
    for spell in (str, simplified, lambda name: simplified(last_part(name))):
        if found := [column for column in columns if spell(column) in (chosen, simplified(chosen) or None)]:
            return chosen if chosen in found else found[0]
    return None
