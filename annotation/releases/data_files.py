"""The data files of a release. Each field is named here, so nothing else can slip into a bundle."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from django.db.models import Q

from annotation.exporting.rows import Row, read_rows
from annotation.exporting.text_formats import BYTE_ORDER_MARK, csv_lines, id_as_text, json_lines
from annotation.models import Member, Post, Status, Study
from annotation.posts.identity import split_of

# Each column's type in Croissant, and its meaning.
POST_COLUMNS = {
    "post_number": ("sc:Integer", "Identifies the post, in this release and in every other of the study."),
    "id": ("sc:Text", "The post's id on its platform, if it has one."),
    "split": ("sc:Text", "train or test. A post keeps its split in every release."),
    "label": ("sc:Text", "xenophobic or non-xenophobic; empty while the post is unlabelled or disputed."),
    "status": ("sc:Text", "final, provisional (awaiting review), disputed, duplicate or unlabelled."),
    "duplicate_of": ("sc:Integer", "For a near-copy, the post_number of the post whose label it takes."),
    "imported_label": ("sc:Text", "A label that came with the post from another source."),
    "platform": ("sc:Text", "Where the post appeared."),
    "language": ("sc:Text", "The post's language, as its source gave it."),
    "date": ("sc:Date", "The day the post appeared, in UTC."),
    "erased": ("sc:Boolean", "Whether the post's text was erased on request."),
}
LABEL_COLUMNS = {
    "post_number": ("sc:Integer", "The post that was judged."),
    "rater": ("sc:Text", "A pseudonym, the same in every release of the study."),
    "discipline": ("sc:Text", "The rater's discipline."),
    "role": ("sc:Text", "expert for a label, reviewer for a review decision."),
    "label": ("sc:Text", "xenophobic, non-xenophobic or unsure."),
    "model_visible": ("sc:Boolean", "Whether the rater could see a model's opinion."),
    "imported": ("sc:Boolean", "Whether the judgement was made elsewhere and imported."),
}
TEXT_COLUMNS = {
    "post_number": ("sc:Integer", "The post."),
    "text": ("sc:Text", "Its whole text. Erased posts have no line."),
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


def write_data_files(
    folder: Path, study: Study, condition: Q, with_text: bool, tell: Callable[[int], None]
) -> Tally:
    tally = Tally()
    with (
        (folder / "posts.csv").open("wb") as posts_csv,
        (folder / "labels.csv").open("wb") as labels_csv,
        (folder / "posts.jsonl").open("wb") as posts_jsonl,
        (folder / "texts.jsonl").open("wb") as texts_jsonl,
    ):
        posts_csv.write(BYTE_ORDER_MARK + csv_lines([[*POST_COLUMNS, "id_as_text"]]))
        labels_csv.write(BYTE_ORDER_MARK + csv_lines([LABEL_COLUMNS]))
        for rows in read_rows(study, condition, name_of=pseudonym):
            public = public_rows(rows)
            posts_jsonl.write(json_lines(public))
            posts_csv.write(
                csv_lines([*map(post.get, POST_COLUMNS), id_as_text(post["id"])] for post in public)
            )
            labels_csv.write(
                csv_lines(
                    [post["post_number"], *entry.values()] for post in public for entry in post["labels"]
                )
            )
            if with_text:
                texts = ({name: row[name] for name in TEXT_COLUMNS} for row in rows if not row["erased"])
                texts_jsonl.write(json_lines(texts))
            for post in public:
                tally.count(post)
            tell(tally.statuses.total())
    return tally


def public_rows(rows: list[Row]) -> list[Row]:
    posts = Post.objects.filter(id__in=[row["post_number"] for row in rows])
    split_keys = dict(posts.values_list("id", "split_key"))
    public = []
    for row in rows:
        day = row["date"] and row["date"][:10]
        known = row | {"split": split_of(split_keys[row["post_number"]]), "date": day}
        labels = [public_judgement(entry, entry["rater"], "expert") for entry in row["labels"]]
        if review := row["review"]:
            labels.append(public_judgement(review, review["reviewer"], "reviewer"))
        public.append({name: known[name] for name in POST_COLUMNS} | {"labels": labels})
    return public


def public_judgement(entry: Row, rater: str, role: str) -> Row:
    known = entry | {"rater": rater, "role": role}
    return {name: known[name] for name in LABEL_COLUMNS if name != "post_number"}


def pseudonym(member: Member) -> str:
    return f"rater-{member.id}"
