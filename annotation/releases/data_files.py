"""The data files of a release. Each field is named here, so nothing else can slip into a bundle."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
from django.db.models import F

from annotation.codebook.book import Codebook, Kind
from annotation.codebook.definition import as_definition
from annotation.exporting.columns import ID_AS_TEXT, PREFIXES, prefixed
from annotation.exporting.formulas import defuse_cells
from annotation.exporting.rows import Row, Rows, among, as_json
from annotation.exporting.text_formats import BYTE_ORDER_MARK, csv_lines, id_as_text, json_lines
from annotation.models import Status, Study
from annotation.posts.filters import PostFilter
from annotation.posts.identity import split_of
from annotation.releases.masking import masked_field, masked_link, masked_text
from annotation.releases.options import Options
from annotation.sql import run_sql

READABLE = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
# Each column's type in Croissant, and its meaning.
POST_COLUMNS = {
    "post_number": ("sc:Integer", "Identifies the post, in this release and in every other of the study."),
    "id": ("sc:Text", "The post's id on its platform, if it has one."),
    "split": ("sc:Text", "train or test. A post keeps its split in every release."),
    "label": ("sc:Text", "xenophobic or non-xenophobic; empty while the post is unlabelled or disputed."),
    "status": ("sc:Text", "final, provisional (awaiting review), disputed, duplicate or unlabelled."),
    "duplicate_of": (
        "sc:Integer",
        "For a near-copy, the post whose label it takes, if that one is released.",
    ),
    "imported_label": ("sc:Text", "A label that came with the post from another source."),
    "platform": ("sc:Text", "Where the post appeared."),
    "language": ("sc:Text", "The post's language, as its source gave it."),
    "date": ("sc:Date", "The day the post appeared, in UTC."),
    "erased": ("sc:Boolean", "Whether the post's text was erased on request."),
    "round": ("sc:Integer", "The latest round that drew the post for labelling."),
    "rule": (
        "sc:Text",
        "How: random, guided or unrecorded (by chance); uncertain, likely or novel (by a model).",
    ),
    "probability": ("sc:Float", "The chance that this round had of drawing the post, where it is known."),
}
LABEL_COLUMNS = {
    "post_number": ("sc:Integer", "The post that was judged."),
    "rater": ("sc:Text", "A pseudonym, the same in every release of the study."),
    "discipline": ("sc:Text", "The rater's group, such as a discipline."),
    "role": ("sc:Text", "expert for a label, reviewer for a review decision."),
    "label": ("sc:Text", "xenophobic, non-xenophobic or unsure."),
    "model_visible": ("sc:Boolean", "Whether the rater could see a model's opinion."),
    "imported": ("sc:Boolean", "Whether the judgement was made elsewhere and imported."),
}
TEXT_COLUMNS = {
    "post_number": ("sc:Integer", "The post."),
    "text": ("sc:Text", "Its whole text. Erased posts have no line."),
    "context": ("sc:Text", "The text of the post that it answers or quotes."),
}


@dataclass
class Tally:
    """What the data statement says about the files."""

    posts: Counter[tuple[str, str]] = field(default_factory=Counter)  # By split and label.
    statuses: Counter[str] = field(default_factory=Counter)
    platforms: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    judgements: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # By rater, discipline, role.
    others: Counter[str] = field(default_factory=Counter)
    days: set[str] = field(default_factory=set)
    outcomes: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def count(self, post: Row) -> None:
        label = post["label"] or ""
        self.posts[post["split"], label] += 1
        self.statuses[post["status"]] += 1
        self.platforms[post["platform"] or "not recorded"] += 1
        self.languages[post["language"] or "not recorded"] += 1
        self.others["without_id"] += post["id"] is None
        self.others["imported"] += bool(post["imported_label"])
        self.others["erased"] += post["erased"]
        for entry in post["labels"]:
            self.judgements[entry["rater"], entry["discipline"], entry["role"]] += 1
            self.others["assisted"] += entry["model_visible"]
        if post["date"]:
            self.days.add(post["date"])
        if post["status"] != Status.UNLABELLED:
            self.outcomes[f"{post['status']}/{label}"].append(post["post_number"])

    def labelled(self, label: str) -> int:
        return self.posts["train", label] + self.posts["test", label]


class DataFiles:
    def __init__(self, study: Study, options: Options) -> None:
        self.options = options
        self.rows = Rows(study, options.chosen_posts(study), name_of=pseudonym)
        self.tally = Tally()
        # Free text may quote the post or name its writer, as a note may.
        self.questions = [question for question in self.rows.codebook.questions if question.kind != Kind.TEXT]
        answers = {PREFIXES["answers"] + asked.name: ("sc:Text", asked.text) for asked in self.questions}
        fields = {
            PREFIXES["fields"] + name: ("sc:Text", "A column that came with the post.")
            for name in options.fields
        }
        self.columns = {
            "posts.csv": POST_COLUMNS | fields | answers,
            "labels.csv": LABEL_COLUMNS | answers,
            "texts.jsonl": TEXT_COLUMNS,
        }

    def write(self, folder: Path, tell: Callable[[int], None]) -> None:
        with (
            (folder / "posts.csv").open("wb") as posts_csv,
            (folder / "labels.csv").open("wb") as labels_csv,
            (folder / "posts.jsonl").open("wb") as posts_jsonl,
            (folder / "texts.jsonl").open("wb") as texts_jsonl,
        ):
            post_names, label_names = (
                [*self.columns["posts.csv"], ID_AS_TEXT],
                list(self.columns["labels.csv"]),
            )
            posts_csv.write(BYTE_ORDER_MARK + csv_lines([post_names]))
            labels_csv.write(BYTE_ORDER_MARK + csv_lines([label_names]))
            for rows in self.rows.chunks():
                posts = self.public_posts(rows)
                posts_jsonl.write(json_lines(posts))
                posts_csv.write(
                    table_lines(post_names, (post | {ID_AS_TEXT: id_as_text(post["id"])} for post in posts))
                )
                labels = (
                    entry | {"post_number": post["post_number"]} for post in posts for entry in post["labels"]
                )
                labels_csv.write(table_lines(label_names, labels))
                if self.options.with_text:
                    texts_jsonl.write(json_lines(self.public_text(row) for row in rows if not row["erased"]))
                for post in posts:
                    self.tally.count(post)
                tell(self.tally.statuses.total())
        if rounds := public_rounds(self.rows.study):
            (folder / "rounds.json").write_bytes(as_json(rounds, READABLE))
        if self.rows.codebook:
            (folder / "codebook.json").write_bytes(public_codebook(self.rows.codebook))

    def public_posts(self, rows: list[Row]) -> list[Row]:
        these = among([row["post_number"] for row in rows])
        split_keys = dict(run_sql(f"SELECT id, split_key FROM annotation_post WHERE id {these}"))
        return [self.public_post(row | {"split": split_of(split_keys[row["post_number"]])}) for row in rows]

    def public_post(self, row: Row) -> Row:
        post = {name: row[name] for name in POST_COLUMNS}
        post["date"] = row["date"] and row["date"].date().isoformat()
        if row["duplicate_of"] and row["duplicate_of"] not in self.post_numbers:
            post["duplicate_of"] = None
        fields = {name: row["fields"][name] for name in self.options.fields if name in row["fields"]}
        if not self.options.unmasked:
            post["id"] = row["id"] and masked_link(row["id"])
            fields = {name: masked_field(value) for name, value in fields.items()}
        labels = [self.public_judgement(entry, entry["rater"], "expert") for entry in row["labels"]]
        if review := row["review"]:
            labels.append(self.public_judgement(review, review["reviewer"], "reviewer"))
        return post | {"fields": fields, "answers": self.public_answers(row), "labels": labels}

    @cached_property
    def post_numbers(self) -> set[int]:
        return set(self.rows.ids)

    def public_judgement(self, entry: Row, rater: str, role: str) -> Row:
        known = entry | {"rater": rater, "role": role}
        public = {name: known[name] for name in LABEL_COLUMNS if name != "post_number"}
        return public | {"answers": self.public_answers(entry)}

    def public_answers(self, holder: Row) -> Row:
        answers = holder["answers"]
        return {asked.name: answers[asked.name] for asked in self.questions if asked.name in answers}

    def public_text(self, row: Row) -> Row:
        mask = str if self.options.unmasked else masked_text
        context = row["context"] and mask(row["context"])
        return {"post_number": row["post_number"], "text": mask(row["text"]), "context": context}


def table_lines(names: list[str], rows: Iterable[Row]) -> bytes:
    def cells(row: Row) -> list[Any]:
        for part in ("fields", "answers"):
            if row.get(part):
                row = row | prefixed(PREFIXES[part], row[part])
        return defuse_cells(map(row.get, names))

    return csv_lines(map(cells, rows))


def public_codebook(codebook: Codebook) -> bytes:
    """Without the options' examples, which may be real posts."""
    questions = tuple(
        replace(question, options=tuple(replace(option, examples=()) for option in question.options))
        for question in codebook.questions
    )
    return as_json(as_definition(Codebook(questions)), READABLE)


def public_rounds(study: Study) -> list[Row]:
    """With every draw. A post that was taken back and drawn again has only its latest in posts.csv."""
    return [
        {
            "round": entry.number,
            "date": entry.created_at.date(),
            "strategy": entry.strategy,
            "drawn_from": public_description(PostFilter.from_options(entry.post_filter), study)
            or "all posts",
            "pool_size": entry.pool_size,
            "spread_over": entry.spread or None,
            "model_version": entry.model_version or None,
            "draws": list(entry.draws.order_by("post").values("rule", "probability", post_number=F("post"))),
        }
        for entry in study.rounds.all()
    ]


def public_description(posts: PostFilter, study: Study) -> str:
    rater = f"labelled by {pseudonym(posts.expert, '')}" if posts.expert else ""
    return masked_text("; ".join(filter(None, [replace(posts, expert=None).describe(study), rater])))


def pseudonym(member_id: int, name: str) -> str:
    return f"rater-{member_id}"
