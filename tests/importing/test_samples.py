import json

import pytest

from annotation.errors import Refused
from annotation.models import Label, Post, StoredFile
from tests.importing.helpers import SAMPLES, posts_of, run_import

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
READABLE = [name for name, case in EXPECTED.items() if "posts" in case]


@pytest.mark.parametrize("name", READABLE)
def test_a_sample_gives_its_posts_and_a_repeat_adds_nothing(study, name):
    case = EXPECTED[name]
    summary = run_import(study, (SAMPLES / name).read_bytes(), name)
    again = run_import(study, (SAMPLES / name).read_bytes(), name)

    wanted = [(post["id"], post["text"], post.get("label") or "") for post in case["posts"]]
    assert posts_of(study, "source_id", "text", "imported_label") == wanted
    assert study.post_count == summary["added"] == len(wanted)
    assert Label.objects.of(study).count() == case.get("labels", 0)
    assert case.get("reports", "") in " ".join([summary["summary"], *summary["notes"]]).lower()
    assert (again["added"], again["labels"], again["labelled"]) == (0, 0, 0)
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in READABLE])
def test_a_bad_sample_is_refused_with_its_cause(study, name):
    with pytest.raises(Refused, match=EXPECTED[name]["refused"]):
        run_import(study, (SAMPLES / name).read_bytes(), name)
    assert not Post.objects.exists()
    assert not StoredFile.objects.exists()
