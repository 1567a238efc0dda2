"""What becomes of each column. Where the file leaves that open, the admin is asked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from annotation.codebook.book import Codebook
from annotation.errors import Refused
from annotation.exporting.columns import PREFIXES
from annotation.importing import names as usual
from annotation.importing.cells import as_text, listed, shortened
from annotation.importing.formats.table import Row
from annotation.importing.layouts.known import Layout
from annotation.importing.limits import MAX_COLUMNS
from annotation.importing.meanings import Meanings
from annotation.importing.names import find_column, last_part, simplified, usual_columns
from annotation.importing.options import COLUMN_ROLES, NONE, Options

RATER_PREFIX = "label:"
# The questions of Label Studio.
RESULT = "result."
NUMBERED_RATER = re.compile(
    r"(.*?)((?:label|rater|annotator|\bann|expert|coder|labell?er)(?:[\W_]*\d+|(?<!label)[\W_]+[a-z]))"
    r"[\W_]*(?:label)?",
    re.IGNORECASE,
)
LABEL_LIKE_NAME = re.compile("label|class|xeno|annotations?$|verdict|gold|category|target")
TEXT_LIKE_NAME = re.compile("(?<!con)text$|(tweet|post|content|message|sentence)$")
# X's own flags and counts are often all 0 and 1.
FLAG_NAME = re.compile("count$|^(truncated|favorited|retweeted|possiblysensitive|isquotestatus|erased)$")
HANDLE = re.compile(r"@\w\S*|\S+@\S+\.\w+|https?://\S*(/@|\w/status/|/users?/|/profile/)\S*")
MOST_FIELDS_UNASKED = 100


class Columns:
    def __init__(self, sample: Sequence[Row], layout: Layout, options: Options, codebook: Codebook) -> None:
        self.sample, self.layout, self.options = sample, layout, options
        self.names = list(dict.fromkeys(chain(*sample)))
        if len(self.names) > MAX_COLUMNS:
            raise Refused(f"It has more than {MAX_COLUMNS:,} columns.")
        self.roles: dict[str, str] = {}
        # By column: the rater whose labels it holds, the question that it answers, or the field that it is.
        self.raters: dict[str, str] = {}
        self.questions: dict[str, str] = {}
        self.fields: dict[str, str] = {}
        self.problems: list[str] = []
        self.notes: list[str] = []

        self.take_choices()
        for role, columns in layout.roles.items():
            if self.is_open(role) and (found := [name for name in columns.split() if name in self.names]):
                self.roles[role] = self.filled_first(found)[0]
        for name in self.free():
            if (question := codebook.question_named(name.removeprefix(RESULT))) and name not in options.keep:
                self.questions[name] = question.name
        # In the file's order, since PostgreSQL does not keep that of the options.
        self.questions = {name: self.questions[name] for name in self.names if name in self.questions}
        self.guess_text()
        self.guess_id()
        if not options.every_row:
            self.guess_the_rest()
            self.choose_fields()

    def free(self) -> list[str]:
        taken = {*self.roles.values(), *self.raters, *self.questions}
        return [name for name in self.names if name not in taken]

    def is_open(self, role: str) -> bool:
        return role not in self.roles and not (role in COLUMN_ROLES and self.options.column_for(role))

    def values(self, column: str | None) -> list[Any]:
        return [row[column] for row in self.sample if column in row and row[column] not in (None, "", [])]

    def filled_first(self, columns: list[str]) -> list[str]:
        return sorted(columns, key=lambda name: not self.values(name))

    def named(self, chosen: str) -> str | None:
        position = re.fullmatch(r"column (\d{1,4})", chosen)
        column = find_column("", self.names, chosen) or (
            position and dict(enumerate(self.names, 1)).get(int(position[1]))
        )
        if not column and chosen != NONE:
            self.problems.append(f'There is no column "{shortened(chosen)}" among {listed(self.names)}.')
        return None if chosen == NONE else column

    def take_choices(self) -> None:
        for role in filter(self.options.column_for, COLUMN_ROLES):
            if column := self.named(self.options.column_for(role)):
                self.roles[role] = column
        for column in filter(None, map(self.named, self.options.per_rater_columns)):
            self.add_rater(column)
        for chosen, question in self.options.questions.items():
            if (column := self.named(chosen)) and column not in self.roles.values():
                self.questions[column] = question.removeprefix(RESULT)
        ticks = self.options.keep
        self.keep = {self.named(name): keep for name, keep in ticks.items() if keep or name in self.names}

    def candidates(self, role: str) -> list[str]:
        text = self.roles.get("text", "")
        return usual_columns(role, self.free(), inside=text.removesuffix(last_part(text)))

    def settle(self, role: str, candidates: list[str], content: str) -> None:
        """The first has the role, and any that says something else is asked about."""
        if candidates:
            self.roles[role] = first = candidates[0]
            if rivals := [name for name in candidates if self.values(name) not in ([], self.values(first))]:
                either = " or in ".join(f'"{shortened(name)}"' for name in (first, *rivals))
                self.problems.append(
                    f"The {content} could be in {either}. Choose the column (--{role}-column)."
                )

    def guess_text(self) -> None:
        if not self.is_open("text"):
            return
        free = self.free()
        found = usual_columns("text", free) or [
            name for name in free if usual_columns("text", [last_part(name)])
        ]
        if not found:
            if len(free) == 1 and self.options.no_header:
                self.roles["text"] = free[0]
            return
        if [simplified(name) for name in found[:2]] == ["fulltext", "text"]:
            # Tools often fill in the full text only where the other is cut short.
            self.roles["short text"] = found.pop(1)
        best, *others = found if "short text" in self.roles else self.filled_first(found)
        if simplified(best) == "comment":
            # A comment may be a post, or a rater's remark on one.
            others = [name for name in free if TEXT_LIKE_NAME.search(simplified(name))]
        elif simplified(best) in ("fulltext", "text", "sentence"):
            others = [name for name in others if simplified(name) not in ("text", "comment")]
        self.settle("text", [best, *(name for name in others if self.is_prose(name))], "posts")

    def is_prose(self, column: str) -> bool:
        return any(
            isinstance(cell, str) and (" " in cell.strip() or cell.isalpha()) for cell in self.values(column)
        )

    def guess_id(self) -> None:
        text, found = self.roles.get("text", ""), self.candidates("id")
        if not self.is_open("id"):
            return
        # A thread's id comes with many texts.
        found = [name for name in found if self.values(name) and not self.varies(text, within=name)] or found
        kin = [
            name for name in found if simplified(text).startswith(simplified(name).removesuffix("id") or "?")
        ]
        # Beside a more telling name, "id" is mostly a row number.
        self.settle("id", kin[:1] or [name for name in found if simplified(name) != "id"] or found, "ids")

    def varies(self, column: str, *, within: str) -> bool:
        seen = defaultdict(set)
        for row in self.sample:
            if row.get(within) not in (None, "") and row.get(column) not in (None, ""):
                seen[str(row[within])].add(str(row[column]))
        return sum(len(values) > 1 for values in seen.values()) > len(seen) / 50

    def guess_the_rest(self) -> None:
        for role in ("rater", "context", "date", "language", "platform", *usual.RATERS_NAMES):
            found = self.candidates(role)
            if role == "context" and simplified(self.roles.get("text", "")).startswith("comment"):
                found += [name for name in self.candidates("text") if simplified(name).startswith("post")]
            if found and self.is_open(role) and (role in usual.USUAL_NAMES or "rater" in self.roles):
                self.roles[role] = found[0]
        if self.options.label_column != NONE:
            self.guess_labels()
        if "label" not in self.roles and "verdict" in self.roles:
            self.roles["label"] = self.roles.pop("verdict")

    def guess_labels(self) -> None:
        if not self.options.per_rater_columns:
            self.guess_raters()
        if self.is_open("label"):
            results = [name for name in self.free() if name.startswith(RESULT) and self.layout.name]
            found = usual_columns("label", results, RESULT) or results or self.candidates("label")
            self.settle("label", self.filled_first(found), "labels")
        for name in self.free():
            self.check_for_labels(name)

    def guess_raters(self) -> None:
        for name in self.free():
            if name.startswith(RATER_PREFIX):
                self.add_rater(name)
        # "label (5)" is the second column that is called "label".
        unique = [
            name for name in self.free() if usual.REPEATED.sub("", name) not in set(self.names) - {name}
        ]
        numbered = [match for match in map(NUMBERED_RATER.fullmatch, unique) if match and "." not in match[1]]
        if bare := [match[0] for match in numbered if not match[1]]:
            self.raters |= {name: name for name in bare}
        elif len(numbered) < 2 or usual_columns("label", self.names):
            return
        elif len({match[1] for match in numbered}) == 1:
            self.raters |= {match[0]: match[2] for match in numbered}
        else:
            self.problems.append(
                f"Which of {listed([match[0] for match in numbered])} hold the raters' labels? "
                "Choose them (--per-rater-column), or none."
            )

    def add_rater(self, column: str) -> None:
        self.raters[column] = column.removeprefix(RATER_PREFIX).strip() or column

    def check_for_labels(self, name: str) -> None:
        if name in self.keep or name.startswith(PREFIXES["fields"]):
            return
        values = {as_text(cell).strip()[:100] for cell in self.values(name)}
        meanings = (
            set(map(Meanings(self.options.meanings).guess, values)) - {NONE} if len(values) < 20 else set()
        )
        all_known = bool(meanings) and None not in meanings and not FLAG_NAME.search(simplified(name))
        in_our_words = all_known and any("xeno" in value.casefold() for value in values)
        if self.layout.platform and not in_our_words:
            return
        has_labels = self.raters or "label" in self.roles
        if not has_labels and (in_our_words or (all_known and "rater" in self.roles)):
            self.problems.append(
                f'The column "{shortened(name)}" looks like labels. '
                f"Choose it as the label column (--label-column), or choose {NONE}."
            )
        elif (
            in_our_words
            or (all_known and len(meanings) > 1)
            or (values and LABEL_LIKE_NAME.search(simplified(name)))
        ):
            self.notes.append(
                f'The column "{shortened(name)}" may hold labels or answers, and was not read as such. '
                "To add them, import the file with it as the label column (--label-column) "
                "or as a question (--question-column)"
            )

    def choose_fields(self) -> None:
        for name in self.free():
            if self.keep.get(name, len(self.fields) < MOST_FIELDS_UNASKED and not self.reason_to_leave(name)):
                self.fields[name] = as_text(name).removeprefix(PREFIXES["fields"])[:100] or "?"

    def reason_to_leave(self, name: str) -> str:
        if name.startswith(PREFIXES["fields"]):
            return ""
        values = [str(cell)[:200] for cell in self.values(name)]
        if (
            usual.names_an_author(name)
            or sum(bool(HANDLE.fullmatch(cell)) for cell in values) > len(values) / 2
        ):
            return "they may name an author"
        post = self.roles.get("id") or self.roles.get("text", "")
        if "rater" in self.roles and (name.startswith(RESULT) or self.varies(name, within=post)):
            return "they differ from rater to rater"
        is_nested = "." in name and bool(self.layout.name or re.search(r"\.\d+\.", name))
        is_index = name in ("column 1", "Unnamed: 0") and all(
            cell.removesuffix(".0").isdecimal() for cell in values
        )
        is_private = name.startswith(("_", "note:", "discipline:"))
        if (is_nested and name not in self.layout.fields.split()) or is_index or is_private:
            return "they are technical"
        return "" if values or not name.startswith("column ") else "they are empty"

    def check(self) -> None:
        if problem := self.problem():
            raise Refused(problem)

    def problem(self) -> str:
        if self.problems or "text" in self.roles:
            return next(iter(self.problems), "")
        if "id" in self.roles and "label" in self.roles and not any(map(self.is_prose, self.free())):
            return ""
        if len(self.names) == 1 and find_column("text", re.split("[,;\t]", self.names[0])):
            return (
                f'The cells are all in one column, "{shortened(self.names[0])}". '
                "Use the original file, or split them with Text to Columns in a spreadsheet."
            )
        advice = "Choose the column that holds the posts (--text-column)"
        if not self.options.no_header:
            advice += ", or say that the first row is already a post (--no-header)"
        return f"There is no text column among {listed(self.names)}. {advice}."

    def describe(self) -> list[str]:
        uses = [
            f'"{shortened(self.roles[role])}" as the {role}' for role in COLUMN_ROLES if role in self.roles
        ]
        details = [name for role, name in self.roles.items() if role not in COLUMN_ROLES]
        groups = {
            "Each is one rater's labels": list(self.raters),
            "Read as answers to the codebook": list(self.questions),
            "Read for details of posts and labels": details,
            "Kept as fields": list(self.fields),
        }
        for name in self.free():
            if name not in self.fields:
                why = "" if name in self.keep else self.reason_to_leave(name)
                groups.setdefault(f"Left out{why and f', as {why}'} (--keep-column)", []).append(name)
        source = self.layout.name and f" from {self.layout.name}"
        others = [f"{title}: {listed(names)}." for title, names in groups.items() if names]
        return [f"Read{source} with {', '.join(uses)}.", *others]
