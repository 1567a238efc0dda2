"""Guessing what each column holds from its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from annotation.importing.options import COLUMN_ROLES, NONE, Options

# Simplified, and best first.
USUAL_NAMES = {
    "text": "fulltext text tweettext posttext tweet rawcontent content post body message commenttext "
    "sentence texto texte tweets posts texts comment",
    "id": "tweetid idstr statusid postid sourceid commentid messageid textid id",
    "label": "label finallabel goldlabel class labels xenophobic isxenophobic xenophobia xeno annotation "
    "choice etiqueta clase",
    "rater": "annotator rater annotatorid raterid annotatorname ratername coder coderid expert labeller "
    "labeler workerid",
    "date": "createdat postedat date datetime timestamp created createdutc published fecha",
    "language": "language lang idioma",
    "platform": "platform",
    "discipline": "discipline",
}
RATER_PREFIX = "label:"
NUMBERED_RATER = re.compile(r"(label|rater|annotator|ann|expert|coder|labell?er)\d+(label)?")


@dataclass
class Layout:
    # By role, for the roles that have one.
    columns: dict[str, str]
    # The rater whose labels each column holds.
    raters: dict[str, str] = field(default_factory=dict)
    # Chosen by the admin, but not in the file.
    missing: list[str] = field(default_factory=list)

    def find_chosen(self, role: str, columns: Sequence[str], chosen: str) -> str | None:
        if chosen == NONE:
            return None
        column = find_column(role, columns, chosen)
        if column is None:
            self.missing.append(chosen)
        return column


@lru_cache(maxsize=4096)
def simplified(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def find_column(role: str, columns: Sequence[str], chosen: str = "") -> str | None:
    if chosen in columns and chosen:
        return chosen
    by_simple_name = {simplified(name[:100]): name for name in reversed(columns)}
    wanted = [simplified(chosen)] if chosen else USUAL_NAMES[role].split()
    return next((by_simple_name[name] for name in wanted if name in by_simple_name), None)


def guess_layout(columns: Sequence[str], options: Options) -> Layout:
    layout = Layout({})
    chosen_roles = [role for role in COLUMN_ROLES if options.column_for(role)]
    for role in chosen_roles:
        if column := layout.find_chosen(role, columns, options.column_for(role)):
            layout.columns[role] = column
    for name in options.per_rater_columns:
        if column := layout.find_chosen("label", columns, name):
            layout.raters[column] = rater_of(column)

    free = [name for name in columns if name not in layout.columns.values() and name not in layout.raters]
    for role in USUAL_NAMES:
        if role not in chosen_roles and (column := find_column(role, free)):
            layout.columns[role] = column
    if "text" not in layout.columns and len(columns) == 1 and options.no_header:
        layout.columns["text"] = columns[0]
    if not options.per_rater_columns and options.label_column != NONE:
        for name in free:
            if name.startswith(RATER_PREFIX) or NUMBERED_RATER.fullmatch(simplified(name[:100])):
                layout.raters[name] = rater_of(name)
    return layout


def rater_of(column: str) -> str:
    return column.removeprefix(RATER_PREFIX).strip() or column


def listed(columns: Sequence[str]) -> str:
    return ", ".join(shortened(name) for name in columns[:30]) + (", …" if len(columns) > 30 else "")


def shortened(value: str) -> str:
    """A value from the file, made fit for a one-line message."""
    printable = "".join(character if character.isprintable() else " " for character in value[:60])
    return printable + ("…" if len(value) > 60 else "")
