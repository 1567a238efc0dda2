import pytest

from annotation.errors import Conflict
from annotation.studies import actions
from tests.support.cast import add_posts, answer, client_of, hand_out


def test_names_differ_by_more_than_case(study):
    with pytest.raises(Conflict, match="already a study"):
        actions.create_study(name=" STUDY ")


def test_guidelines_keep_their_versions_and_refuse_a_stale_edit(admin, expert):
    actions.revise_guidelines(by=admin, text="## New <script>", based_on=1)
    with pytest.raises(Conflict):
        actions.revise_guidelines(by=admin, text="Mine", based_on=1)
    url = f"/studies/{admin.study_id}/guidelines/"
    assert "<h2>New &lt;script&gt;</h2>" in client_of(expert).get(url).text
    assert "not the same as racism" in client_of(expert).get(f"{url}1/").text


def test_a_label_keeps_the_version_that_its_page_showed(admin, expert):
    earlier, later = add_posts(admin.study, 2)
    hand_out(admin, expert)
    actions.revise_guidelines(by=admin, text="New", based_on=1)
    expert.study.refresh_from_db()
    assert answer(expert, earlier, "unsure", guidelines_version=1).guidelines_version == 1
    assert answer(expert, later, "unsure").guidelines_version == 2


def test_changed_settings_are_logged(admin):
    settings = {"name": "Study", "daily_cap": 200, "break_minutes": 30}
    client_of(admin).post(f"/studies/{admin.study_id}/settings/", settings)
    admin.study.refresh_from_db()
    assert admin.study.daily_cap == 200
    assert admin.study.events.first().action == "Set “most posts for one expert in a day” to 200"
