"""Files as users bring them. expected.json says what each must give."""

import json
import re

import pytest

from annotation.errors import Refused
from annotation.exporting.actions import export_study
from annotation.exporting.table import Selection
from annotation.models import Label, Post, StoredFile
from tests.importing.helpers import SAMPLES, posts_of, run_import

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
REFUSED = [name for name, case in EXPECTED.items() if "refused" in case]
# Files that leave something open, with the option that the question leads to.
ASKED = {
    "two-columns-one-name.csv": {"text_column": "Tweet (3)"},
    "comments-under-posts.csv": {"text_column": "comment_text"},
    "label-studio-old-label-column.csv": {"label_column": "xeno"},
    "label-studio-roundtrip.csv": None,
}


def options_of(name):
    match EXPECTED[name].get("options"):
        case ["--text-column", column]:
            return {"text_column": column}
        case ["--means", pair]:
            return {"meanings": dict([pair.split("=")])}
    return ASKED.get(name) or {}


def imported(study, name, **options):
    return run_import(study, (SAMPLES / name).read_bytes(), name, **options)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REFUSED and ASKED.get(name, True)])
def test_a_sample_gives_its_posts_and_a_repeat_adds_nothing(study, name):
    case = EXPECTED[name]
    summary, again = (imported(study, name, **options_of(name)) for _ in range(2))

    download = export_study(study=study, by=None, format="jsonl", selection=Selection())
    posts = [json.loads(line) for line in b"".join(download.blocks).splitlines()]
    assert len(posts) == summary["added"] == case.get("count", len(case["posts"]))
    for wanted in case["posts"]:
        assert any(wanted.items() <= post.items() for post in posts), (wanted, posts)
    if "labels" in case:
        assert Label.objects.of(study).count() == case["labels"]
    assert case.get("reports", "") in " ".join([summary["summary"], *summary["notes"]]).lower()
    assert (again["added"], again["labels"], again["labelled"], again["decisions"]) == (0, 0, 0, 0)
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("name", ASKED)
def test_an_unclear_sample_is_asked_about(study, name):
    with pytest.raises(Refused) as refusal:
        imported(study, name)
    assert all(word in str(refusal.value) for word in EXPECTED[name]["may_ask"])


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_sample_is_refused_with_its_cause(study, name):
    with pytest.raises(Refused, match=re.escape(EXPECTED[name]["refused"].split(", so ")[-1])):
        imported(study, name, **options_of(name))
    assert not Post.objects.exists()
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize(
    ("name", "column", "wanted"),
    [
        ("mastodon-blocks.json", "text", "Ferry news\n\ngo back home\n\nis what he shouted"),
        ("zeeschuimer-x.ndjson", "text", "The market sells plums this week and pears the week after."),
        (
            "reddit-submissions.ndjson",
            "text",
            "The market sells plums this week.\n\nA new bus line starts in spring.",
        ),
        ("telegram-result.json", "source_id", "1000/2"),
        ("academictwitter-folder.zip", "context", "The park gate is painted green."),
        ("comments-under-posts.csv", "context", "News from the town hall."),
    ],
)
def test_the_second_post_is_put_together(study, name, column, wanted):
    imported(study, name, **options_of(name))
    assert posts_of(study, column)[1] == wanted
