import pytest

from annotation.batches import census, upkeep
from annotation.batches.actions import take_back
from annotation.erasing.actions import erase_post
from annotation.errors import Refused
from annotation.findings.asking import Aim
from annotation.findings.measuring import Design, write_sample
from annotation.findings.weights import weights
from annotation.importing.undoing import start_undo
from annotation.jobs.worker import run_to_end
from annotation.models import Draw, Post, StoredColumn
from annotation.posts.filters import PostFilter
from tests.findings.steps import (
    EVENT,
    corpus,
    findings,
    good_scores,
    holds,
    import_rows,
    label_of,
    labelled,
    sample,
    true_share,
    work,
)
from tests.support.cast import add_opinions, answer, client_of, hand_out, join

ROWS = corpus()


@pytest.fixture
def posts(study):
    import_rows(study, ROWS)


@pytest.fixture
def measured(study, posts):
    add_opinions(study, good_scores(study))
    import_rows(study, labelled(sample(study, posts=200)), "labels.csv")


def test_labels_imported_for_a_sample_give_the_share_by_group_and_time(admin, measured):
    found = findings(admin, by="place", period="month", event=EVENT, first="south", second="north")
    assert (found["posts"], found["drawn"], found["rounds"]) == (600, 200, [1])
    assert holds(found, true_share(ROWS))
    assert found["interval"][1] - found["interval"][0] < 0.07
    assert [group["value"] for group in found["timeline"]] == ["2024-01", "2024-02", "2024-03", "2024-04"]
    for group in found["groups"]:
        rows = [row for row in ROWS if row["place"] == group["value"]]
        assert group["posts"] == len(rows)
        assert holds(group, true_share(rows))
    before, after = ([row for row in ROWS if (row["date"] >= "2024-03") == late] for late in (False, True))
    rise, places = found["comparisons"]
    assert holds(rise, true_share(after) - true_share(before))
    assert "more than the chance of the draw" in rise["sentence"]
    assert places["difference"] == pytest.approx(found["groups"][0]["share"] - found["groups"][1]["share"])
    assert findings(admin, **{"field.place": "north"})["share"] == pytest.approx(found["groups"][0]["share"])


def test_the_estimate_does_not_move_with_a_retrain(admin, study, measured):
    before = findings(admin)["interval"]
    add_opinions(study, dict.fromkeys(Post.objects.all(), 0.99))
    assert findings(admin)["interval"] == before


def test_labels_that_came_in_a_file_say_nothing_of_the_rest(admin, study):
    import_rows(study, ROWS[100:])
    import_rows(study, labelled(ROWS[:100]))
    add_opinions(study, good_scores(study))
    found = findings(admin)
    assert (found["share"], found["interval"], found["uncovered"]) == (None, None, 500)
    assert "plain count" in found["sentence"]
    assert weights(study) is None


def test_a_fully_labelled_study_is_counted(admin, study):
    import_rows(study, labelled(ROWS))
    found = findings(admin, by="place")
    assert (found["counted"], found["interval"]) == (True, [true_share(ROWS)] * 2)
    assert sum(group["number"] for group in found["groups"]) == found["number"]
    assert set(weights(study).by_post.values()) == {1}
    with pytest.raises(Refused, match="Every post is labelled"):
        sample(study, posts=10)


def test_posts_that_the_model_picked_count_only_for_themselves(admin, expert, study, posts):
    add_opinions(study, good_scores(study))
    hand_out(admin, expert, posts=100, strategy="likely", random_percent=40)
    work(expert)
    assert Post.objects.filter(label="xenophobic").count() > 60
    assert holds(findings(admin), true_share(ROWS))
    by_post = weights(study).by_post
    assert {by_post[draw.post_id] for draw in Draw.objects.filter(rule="likely")} == {1}
    assert sum(by_post.values()) == pytest.approx(600)


def test_a_later_import_is_named_until_a_round_covers_it(admin, study, measured):
    first = findings(admin)
    later = [row | {"text": f"Hostile {row['id']}"} for row in corpus(300, first_id=1000)]
    import_rows(study, later, "later.csv")
    found = findings(admin)
    assert (found["posts"], found["uncovered"], found["interval"]) == (600, 300, first["interval"])
    assert "300 more posts, from “later.csv”" in found["notes"][0]
    only_later = PostFilter(import_id=study.imports.first().id)
    import_rows(study, labelled(sample(study, posts=40, post_filter=only_later)))
    found = findings(admin)
    assert (found["posts"], found["uncovered"]) == (900, 0)
    assert holds(found, true_share(ROWS + later))


def test_undoing_an_earlier_import_leaves_the_round_usable(admin, expert, study):
    import_rows(study, labelled(corpus(50, first_id=1000)))
    earlier = study.imports.get()
    import_rows(study, ROWS)
    import_rows(study, labelled(drawn := sample(study, posts=100)))
    run_to_end(start_undo(entry=earlier, by=None))
    assert findings(admin)["share"] == pytest.approx(true_share(drawn), abs=1e-6)


@pytest.mark.parametrize("in_file", [False, True])
def test_labels_that_were_sought_out_do_not_finish_a_round(admin, expert, study, posts, in_file):
    if in_file:
        import_rows(study, labelled(sample(study, posts=200)[:60]))
    else:
        hand_out(admin, expert, posts=200)
        work(expert, 60)
    before = findings(admin)
    import_rows(study, [row for row in labelled(ROWS) if row["label"] == "xenophobic"][::4])
    after = findings(admin)
    assert (after["drawn"], after["share"]) == (60, pytest.approx(before["share"]))


def test_posts_that_were_taken_back_and_then_picked_are_not_part_of_the_first_draw(
    admin, expert, study, posts
):
    hand_out(admin, expert)
    work(expert, 50)
    take_back(batches=study.batches.all(), by=admin)
    add_opinions(study, good_scores(study))
    hand_out(admin, expert, posts=40, strategy="likely", random_percent=5)
    before = findings(admin)["share"]
    work(expert)
    assert findings(admin)["share"] == pytest.approx(before)


def test_a_near_copy_counts_as_often_as_it_occurs(admin, study):
    copies = [ROWS[0] | {"id": f"c{number}", "text": "RT @user: Hostile and viral"} for number in range(400)]
    import_rows(study, ROWS + copies)
    drawn = sample(study, posts=100)
    assert sum("viral" in row["text"] for row in drawn) == 1
    import_rows(study, labelled(drawn))
    assert holds(findings(admin), true_share(ROWS + copies))


def test_skips_and_disputes_show_how_far_they_could_move_the_figure(admin, expert, posts):
    hand_out(admin, expert, posts=50)
    given = [assignment.post for assignment in expert.assignments.all()]
    for number, post in enumerate(given):
        answer(expert, post, ("skip", "unsure")[number % 2] if number < 10 else label_of(post.text))
    hostile = sum("Hostile" in post.text for post in given[10:])
    found = findings(admin)
    assert found["unsettled"] == 10
    assert found["unsettled_range"] == pytest.approx([hostile / 50, (hostile + 10) / 50], abs=1e-3)


def test_an_erased_post_without_a_label_is_left_out(admin, study, measured):
    for status in ("final", "unlabelled"):
        erase_post(study=study, by=admin, post=Post.objects.filter(status=status).first())
    found = findings(admin)
    assert (found["posts"], found["labelled"], found["drawn"]) == (599, 200, 199)


def test_a_filter_that_depends_on_the_model_gives_no_estimate(admin, study, measured):
    found = findings(admin, min_score=0.5)
    assert found["share"] is None
    assert "No estimate holds" in found["notes"][0]
    with pytest.raises(Refused, match="No estimate holds"):
        sample(study, posts=10, post_filter=PostFilter(min_score=0.5))


def test_a_narrow_filter_gives_away_no_label_of_a_post_that_one_has_yet_to_label(admin, expert, study, posts):
    both = join(study, "Both", "admin", "expert")
    hand_out(admin, expert, both, posts=1)
    work(expert)
    source_id = expert.assignments.get().post.source_id
    assert findings(admin, q=source_id)["labelled"] == 1
    assert findings(both, q=source_id)["labelled"] == 0


def test_a_measuring_round_reaches_the_precision_asked_for_each_group(admin, expert, study, posts):
    add_opinions(study, good_scores(study))
    client, url = client_of(admin), f"/api/studies/{study.id}/rounds/measuring/"
    aim = {"margin": 7, "by": "place"}
    needed = client.get(url, aim).json()["posts"]
    made = client.post(url, aim | {"experts": [expert.id]}, "application/json").json()
    assert sum(batch["pending"] for batch in made["batches"]) == needed < 200
    assert set(Draw.objects.values_list("rule", flat=True)) == {"guided"}
    work(expert)
    assert all(
        group["interval"][1] - group["interval"][0] < 0.14 for group in findings(admin, by="place")["groups"]
    )
    with pytest.raises(Refused, match="already within"):
        Design(study, Aim(**aim))


def test_a_sample_holds_its_posts_until_it_is_taken_back(admin, study, posts):
    first, second = ({row["id"] for row in sample(study, posts=300)} for _ in range(2))
    assert len(first | second) == 600
    page = client_of(admin).post(f"/studies/{study.id}/rounds/1/take-back/", follow=True)
    assert "freed 300 posts" in page.text
    assert {row["id"] for row in sample(study, posts=400)} == first


def test_a_sample_that_cannot_be_written_makes_no_round(study, posts):
    def fail(content):
        raise OSError("The disk is full.")

    with pytest.raises(OSError, match="full"):
        write_sample(study=study, aim=Aim(posts=5), write=fail)
    assert not study.rounds.exists()


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_samples_text_cannot_run_as_a_formula_and_still_comes_back(admin, study, with_ids):
    rows = [{"id": f"p{number}" * with_ids, "text": f"@user =1+{number} Hostile"} for number in range(40)]
    import_rows(study, rows)
    drawn = sample(study, posts=20)
    assert all(row["text"].startswith("'@user") for row in drawn)
    import_rows(study, labelled(drawn))
    found = findings(admin)
    assert (found["posts"], found["drawn"]) == (40, 20)


def test_stored_columns_give_the_same_findings_and_are_renewed(admin, study, measured, monkeypatch):
    asked = {"by": "place", "period": "week"}
    expected = findings(admin, **asked)
    for module in (census, upkeep):
        monkeypatch.setattr(module, "STORED_FROM", 1)
    for _ in range(2):
        upkeep.store_columns_when_due()
    run_to_end(study.jobs.get(kind=upkeep.JOB))
    assert StoredColumn.objects.count() == 7
    assert findings(admin, **asked) == expected
    import_rows(study, [ROWS[0] | {"id": "new", "text": "New", "place": "west"}])
    assert findings(admin, **asked)["groups"][-1]["value"] == "west"


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"by": "town"}, "Choose one of: week, month, platform, language, place"),
        ({"by": "place", "first": "north"}, "name two of the groups"),
        ({"by": "place", "first": "north", "second": "east"}, "No post has “east” as its place"),
        ({"question": "tone"}, "Name a question of the codebook"),
        ({"event": "March"}, "valid date"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(admin, posts, options, problem):
    client = client_of(admin)
    refused = client.get(f"/api/studies/{admin.study_id}/findings/", options)
    assert (refused.status_code, problem in refused.json()["detail"]) == (400, True)
    assert problem in client.get(f"/studies/{admin.study_id}/findings/", options).text
