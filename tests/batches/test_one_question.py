import pytest

from annotation.batches import actions
from annotation.codebook.actions import add_questions
from annotation.errors import Refused
from annotation.models import Assignment
from annotation.review.actions import decide
from tests.findings.steps import findings, holds
from tests.support.cast import add_posts, answer, client_of, hand_out

TONE = {"name": "tone", "kind": "single", "options": ["calm", "angry"], "when": "xenophobic"}


def add_tone(admin):
    [question] = add_questions(study=admin.study, by=admin, questions=[TONE]).questions
    admin.study.refresh_from_db()
    return question


def deal(admin, *experts, **more):
    plan = {
        "experts": [expert.id for expert in experts],
        "posts": 1000,
        "batches_each": 1,
        "question": "tone",
    }
    return client_of(admin).post(f"/api/studies/{admin.study_id}/batches/", plan | more, "application/json")


def waiting(expert):
    return [assignment.post for assignment in expert.assignments.filter(state="pending", question__gt=0)]


def test_only_settled_posts_that_get_the_question_and_lack_an_answer_are_dealt(admin, expert, peer):
    wanted, harmless, disputed, half_done, answered, _ = add_posts(admin.study, 6)
    hand_out(admin, expert, peer)
    for post, values in ((wanted, "xx"), (harmless, "nn"), (disputed, "xn"), (half_done, "x")):
        for rater, letter in zip((expert, peer), values, strict=False):
            answer(rater, post, {"x": "xenophobic", "n": "non-xenophobic"}[letter])
    question = add_tone(admin)
    for rater, tone in ((expert, "calm"), (peer, "angry")):
        answer(rater, answered, "xenophobic", answers={"tone": tone})

    [batch] = deal(admin, expert).json()["batches"]
    assert (batch["round"], batch["question"], waiting(expert)) == (None, "tone", [wanted])
    assert "No xenophobic post lacks an answer" in deal(admin, peer).json()["detail"]
    answer(expert, wanted, "xenophobic", answers={"tone": "angry"}, question=question.id)
    assert wanted.answers == {question.key: question.option_named("angry").id}
    assert expert.assignments.get(post=wanted, question=0).state == "labelled"
    assert "Only “tone”" in client_of(admin).get(f"/studies/{admin.study_id}/batches/").text


def test_an_expert_who_was_overruled_is_not_asked(admin, expert, peer, reviewer):
    [post] = add_posts(admin.study, 1)
    hand_out(admin, expert)
    answer(expert, post, "non-xenophobic")
    decide(reviewer=reviewer, post_id=post.id, value="xenophobic", revision=post.revision, reason="Hostile")
    add_tone(admin)
    assert deal(admin, expert, peer).status_code == 201
    assert (waiting(expert), waiting(peer)) == ([], [post])
    with pytest.raises(Refused, match="no unfinished post"):
        actions.reassign(batch=peer.batches.get(), expert=expert, by=admin)


def test_such_posts_are_moved_taken_back_and_dealt_again_for_the_same_question(admin, expert, peer):
    skipped, unfinished = add_posts(admin.study, 2, imported_label="xenophobic")
    question = add_tone(admin)
    deal(admin, expert)
    answer(expert, skipped, "skip", question=question.id)
    moved = actions.reassign(batch=expert.batches.get(), expert=peer, by=admin)
    assert (waiting(expert), set(waiting(peer))) == ([], {skipped, unfinished})
    assert actions.take_back(batches=peer.batches.filter(id=moved.id), by=admin) == 2
    deal(admin, expert)
    assert waiting(expert) == [unfinished]


def test_the_page_previews_and_a_form_sent_twice_makes_one_set(admin, expert):
    add_posts(admin.study, 10, imported_label="xenophobic")
    add_tone(admin)
    client, url = client_of(admin), f"/studies/{admin.study_id}/batches/question/"
    assert "10 posts lack an answer" in client.get(url).text
    form = {"experts": expert.id, "question": "tone", "posts": 4, "batches_each": 1, "shared_percent": 0}
    for _ in range(2):
        client.post(url, form | {"raters": 2, "after_batch": 0, "create": ""})
    assert Assignment.objects.count() == 4


@pytest.mark.parametrize("more", [{"question": "mood"}, {"strategy": "likely"}, {"gold_each": 2}])
def test_what_does_not_go_with_one_question_is_refused(admin, expert, more):
    add_posts(admin.study, 2, imported_label="xenophobic")
    add_tone(admin)
    assert deal(admin, expert, **more).status_code == 400


def test_findings_give_an_options_share_even_while_only_some_posts_have_an_answer(admin, expert):
    add_posts(
        admin.study, [f"{'angry' if number % 4 else 'calm'} {number}" for number in range(80)], "xenophobic"
    )
    add_posts(admin.study, 120, imported_label="non-xenophobic")
    question = add_tone(admin)
    assert findings(admin, question="tone")["options"] == []
    for posts in (40, 40):
        deal(admin, expert, posts=posts)
        for post in waiting(expert):
            answer(expert, post, "xenophobic", answers={"tone": post.text.split()[0]}, question=question.id)
        calm, angry = findings(admin, question="tone")["options"]
        assert holds(angry, 0.3)
        assert angry["share"] == pytest.approx(0.4 * angry["share_of_asked"])
        assert calm["share"] + angry["share"] == pytest.approx(0.4)
    assert (angry["interval"], angry["share_of_asked"]) == ([0.3, 0.3], 0.75)
    assert findings(admin, question="tone", option="calm", q="calm")["share"] == 1
