from annotation.models import Study
from annotation.review.queues import posts_to_review
from tests.findings.steps import findings
from xenoweb.demo.story import EVENT
from xenoweb.demo.study import account, set_up_demo


def test_the_demo_shows_a_finding_at_once_and_leaves_work_for_everyone(demo_values):
    study = Study.objects.get()
    found = findings(account(study, "demo-admin"), by="place", period="month", event=EVENT, question="kind")
    [rise] = found["comparisons"]
    assert rise["interval"][0] > 0
    assert max(found["groups"], key=lambda group: group["share"])["value"] == "north"
    assert [bool(month["interval"]) for month in found["timeline"]] == [True] * 6
    assert sum(option["share"] > 0.02 for option in found["options"]) >= 4
    assert [entry.strategy for entry in study.rounds.all()] == ["random", "measuring"]
    for number in range(1, 6):
        assert account(study, f"demo-expert{number}").assignments.filter(state="pending").count() >= 10
    for queue in ("second-pass", "disputes"):
        assert posts_to_review(account(study, "demo-reviewer"), queue).exists()


def test_a_demo_that_was_renamed_is_found_again(demo_values, db):
    Study.objects.update(name="Our playground")
    assert "demo-admin" in set_up_demo()
    assert Study.objects.get().rounds.count() == 2
