from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.errors import Refused
from annotation.models import Invitation
from annotation.people import accounts, invitations, members
from annotation.people.tokens import create_token
from annotation.studies.actions import create_study
from tests.support.cast import PASSWORD, add_label, add_posts, client_of, hand_out

NEW_ACCOUNT = {"first_name": "Expert 3", "username": "Third", "password1": PASSWORD, "password2": PASSWORD}


def test_an_invitation_gives_its_role_and_discipline_once(admin, client):
    link = invitations.invite(by=admin, roles=["expert"], group="sociology")
    assert client.post(link, NEW_ACCOUNT).status_code == 302
    joined = admin.study.members.get(user__username="third")
    assert (joined.roles, joined.group, joined.user.is_superuser) == (["expert"], "sociology", False)
    assert client.post(link, NEW_ACCOUNT | {"username": "fourth"}).status_code == 404


def test_an_invitation_expires(admin, client):
    link = invitations.invite(by=admin, roles=["expert"], group="other")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link, NEW_ACCOUNT).status_code == 404


def test_only_the_latest_first_admin_link_works(db, client):
    earlier, latest = invitations.invite_site_admin(), invitations.invite_site_admin()
    assert client.post(earlier, NEW_ACCOUNT).status_code == 404
    client.post(latest, NEW_ACCOUNT)
    assert User.objects.get().is_superuser


def test_signing_in_ignores_the_case_of_the_name(expert, client):
    assert client.post("/sign-in/", {"username": "Expert1 ", "password": PASSWORD}).status_code == 302


def test_guessing_passwords_is_throttled(expert, client, settings):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        client.post("/sign-in/", {"username": ["expert1", "EXPERT1"][attempt % 2], "password": "wrong"})
    assert client.post("/sign-in/", {"username": "expert1", "password": PASSWORD}).status_code == 429


def test_a_password_link_works_once(admin, expert, client):
    link = accounts.issue_reset_link(member=expert, by=admin)
    client.post(
        client.get(link).url, {"new_password1": "another long one", "new_password2": "another long one"}
    )
    assert User.objects.get(id=expert.user_id).check_password("another long one")
    assert b"no longer works" in client.get(link).content


def test_a_password_link_expires(admin, expert, client, settings):
    link = accounts.issue_reset_link(member=expert, by=admin)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert b"no longer works" in client.get(link).content


def test_an_admin_cannot_take_over_an_account_from_another_study(admin, expert):
    members.add_member(study=create_study(name="Other"), user=expert.user, roles=["admin"])
    with pytest.raises(Refused, match="outside your studies"):
        accounts.issue_reset_link(member=expert, by=admin)


def test_removing_a_person_keeps_labels_and_ends_sessions_and_tokens(admin, expert, client):
    [post] = add_posts(admin.study, 1)
    add_label(expert, post, "xenophobic")
    session = client_of(expert)
    token = {"Authorization": f"Bearer {create_token(user=expert.user, name='notebook')}"}
    assert client.get("/api/studies/", headers=token).status_code == 200

    members.remove_member(member=expert, by=admin)

    assert post.labels.get().rater == expert
    assert session.get("/").url.startswith("/sign-in/")
    assert client.get("/api/studies/", headers=token).status_code == 401
    assert admin.study.events.first().action == "Removed Expert 1"


def test_a_study_keeps_an_admin(admin):
    with pytest.raises(Refused, match="needs an admin"):
        members.change_member(member=admin, roles=["expert"], group="other", by=admin)
    admin.refresh_from_db()
    assert admin.is_admin


def test_a_removed_admins_invitations_stop_working(admin, expert, client):
    link = invitations.invite(by=admin, roles=["admin"], group="other")
    members.change_member(member=expert, roles=["admin"], group="other", by=admin)
    members.remove_member(member=admin, by=expert)
    assert client.get(link).status_code == 404


def test_reloading_the_page_after_inviting_makes_no_second_link(admin):
    client, url = client_of(admin), f"/studies/{admin.study_id}/people/"
    answer = client.post(url, {"roles": ["admin"], "group": "other"}, follow=True)
    assert answer.redirect_chain == [(url, 302)]
    assert "/join/" in answer.text
    assert "/join/" not in client.get(url).text


def test_an_admin_corrects_a_name_unless_it_is_taken(admin, expert, peer):
    client, path = client_of(admin), f"/studies/{admin.study_id}/people/{expert.id}/"
    fields = {"roles": ["expert"], "group": "psychology"}
    assert "Someone else in the study" in client.post(path, fields | {"name": peer.name}).text
    client.post(path, fields | {"name": "Expert 3"})
    assert admin.study.events.first().action == "Renamed Expert 1 to Expert 3"
    url = f"/api/studies/{admin.study_id}/members/{expert.id}/"
    fields = {"roles": ["expert"], "discipline": "psychology"}
    assert client.put(url, fields, "application/json").json()["name"] == "Expert 3"
    assert client.put(url, fields | {"name": "Expert 4"}, "application/json").json()["name"] == "Expert 4"


def test_people_correct_their_own_name_in_all_their_studies_or_in_none(expert, peer):
    members.add_member(study=create_study(name="Other"), user=expert.user, roles=["expert"])
    for typed, kept in [(peer.name, "Expert 1"), ("Expert 3", "Expert 3")]:
        client_of(expert).post("/account/", {"name": typed})
        user = User.objects.get(id=expert.user_id)
        assert [user.first_name, *(member.name for member in user.memberships.all())] == [kept] * 3


def test_the_work_that_a_removed_expert_leaves_is_pointed_out(admin, expert):
    add_posts(admin.study, 3)
    hand_out(admin, expert)
    client, study_url = client_of(admin), f"/studies/{admin.study_id}"
    assert client.post(f"{study_url}/people/{expert.id}/remove/").url == f"{study_url}/batches/"
    assert "left 3 posts unfinished" in client.get(f"{study_url}/overview/").text
