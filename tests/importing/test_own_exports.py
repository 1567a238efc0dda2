import pytest

from annotation.erasing.actions import erase_post
from annotation.exporting.actions import export_study
from annotation.exporting.table import Selection
from annotation.importing.records import Record
from annotation.models import Decision, Label, Post
from annotation.people.members import rename_account
from annotation.posts.state import refresh_states
from annotation.studies.actions import create_study
from tests.importing.helpers import posts_of, run_import
from tests.support.cast import add_label

FORMATS = ["csv", "xlsx", "jsonl", "parquet", "label-studio"]
TEXTS = ["=1+2", "'@user &amp; co ", " a\r\nb\rc", "_x000D_ e\u0301", "-", "text", "erased", "copy", "Copy!"]
IDS = ["1294030472427830000", "=7", "1.0", "NA", "1e+20", "id", "7", "8", None]
FIELDS = ("source_id", "text", "status", "label", "imported_label", "reviewed", "erased", "posted_at")


@pytest.fixture
def worked_study(study, expert, peer, reviewer):
    run_import(study, "text,date\n" + "".join(f"{number},2021-06-27 10:00\n" for number in range(len(TEXTS))))
    posts = list(Post.objects.order_by("id"))
    for post, source_id, text in zip(posts, IDS, TEXTS, strict=True):
        post.source_id, post.text = source_id, text
        post.key = Record(source_id=source_id, text=text).key
        post.save()

    def decide(post, value):
        Decision.objects.create(study=study, post=post, reviewer=reviewer, value=value, reason="=why")
        refresh_states([post])

    for post in posts[:4]:
        add_label(expert, post, "xenophobic", note="+1")
    add_label(peer, posts[1], "unsure")
    decide(posts[2], "non-xenophobic")
    decide(posts[3], "xenophobic")
    add_label(peer, posts[3], "non-xenophobic")
    Post.objects.filter(id__in=[posts[4].id, posts[5].id]).update(imported_label="xenophobic")
    refresh_states(Post.objects.filter(id=posts[4].id))
    add_label(peer, Post.objects.get(id=posts[5].id), "non-xenophobic")
    add_label(peer, posts[6], "non-xenophobic")
    Post.objects.filter(id=posts[6].id).update(text="", erased=True)
    Post.objects.filter(id=posts[7].id).update(same_as=posts[8], status="duplicate")
    add_label(peer, posts[8], "non-xenophobic")
    return study


def exported(study, format):
    return b"".join(export_study(study=study, by=None, format=format, selection=Selection()).blocks)


def judgements(study, *more):
    labels = Label.objects.of(study).values_list("post__key", "rater__name", "value", "note", *more)
    decisions = Decision.objects.filter(study=study).values_list(
        "post__key", "reviewer__name", "value", "reason"
    )
    return sorted(labels), sorted(decisions)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_comes_back_whole(worked_study, format):
    new = create_study(name="New")
    summary = run_import(new, exported(worked_study, format))
    assert posts_of(new, *FIELDS) == posts_of(worked_study, *FIELDS)
    assert judgements(new, "rater__group") == judgements(worked_study, "rater__group")
    assert summary["notes"] == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_studys_own_export_adds_nothing_to_it(worked_study, expert, format):
    content = exported(worked_study, format)
    add_label(expert, Post.objects.get(text="=1+2"), "non-xenophobic")
    before = judgements(worked_study)
    assert run_import(worked_study, content)["repeated"] == len(TEXTS)
    assert judgements(worked_study) == before
    assert not worked_study.members.filter(user=None).exists()


@pytest.mark.parametrize("format", FORMATS)
def test_erased_posts_without_ids_come_back_once_and_stay_erased(study, format):
    content = "text,rater,label\nFirst,Expert 1,1\nSecond,Expert 1,0\n"
    run_import(study, content)
    for post in Post.objects.of(study):
        erase_post(study=study, by=None, post=post)
    new = create_study(name="New")
    run_import(new, exported(study, format))
    assert judgements(new) == judgements(study)
    assert run_import(study, exported(new, format))["repeated"] == 2
    assert run_import(new, content)["repeated"] == 2
    assert posts_of(new, *FIELDS) == posts_of(study, *FIELDS)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_from_before_a_rename_adds_nothing(worked_study, expert, format):
    content = exported(worked_study, format)
    for name in ("Second name", "Third name"):
        rename_account(user=expert.user, name=name)
    before = judgements(worked_study)
    assert run_import(worked_study, content)["repeated"] == len(TEXTS)
    assert judgements(worked_study) == before
