"""A way into an account lasts only as long as the right behind it, and ending one loses nothing else."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.errors import Refused
from annotation.people import accounts, invitations, members
from annotation.people.tokens import create_token
from annotation.studies.actions import create_study, guidelines_of
from tests.support.cast import PASSWORD, client_of, join
from xenoweb.demo.accounts import ACCOUNTS, close_demo_accounts

NEW = {"new_password1": "another long one", "new_password2": "another long one"}


def bearer(member):
    return {"Authorization": f"Bearer {create_token(user=member.user, name='notebook')}"}


def has_password(member, password):
    return User.objects.get(id=member.user_id).check_password(password)


@pytest.mark.parametrize(
    "change", ["joins another study", "maker is removed", "maker is demoted", "is removed"]
)
@pytest.mark.parametrize("opened_before", [False, True])
def test_a_password_link_ends_with_its_makers_right(admin, expert, client, change, opened_before):
    other_admin = join(admin.study, "Second", "admin")
    link = accounts.issue_reset_link(member=expert, by=admin)
    if opened_before:
        link = client.get(link).url
    if change == "joins another study":
        members.add_member(study=create_study(name="Other"), user=expert.user, roles=["admin"])
    elif change == "maker is demoted":
        members.change_member(member=admin, roles=["expert"], group="other", by=other_admin)
    else:
        members.remove_member(member=admin if change == "maker is removed" else expert, by=other_admin)
    assert "no longer works" in client.post(link, NEW, follow=True).text
    assert has_password(expert, PASSWORD)


def test_a_password_link_cannot_borrow_another_admins_right(admin, expert, client):
    link = accounts.issue_reset_link(member=expert, by=admin)
    forged = link.replace(f"/{admin.id}.", f"/{join(admin.study, 'Second', 'admin').id}.")
    assert forged != link
    assert "no longer works" in client.get(forged).text


@pytest.mark.parametrize("by_link", [True, False])
def test_a_new_password_revokes_the_api_tokens_and_says_so(admin, expert, client, by_link):
    token, browser = bearer(expert), Client() if by_link else client_of(expert)
    url = browser.get(accounts.issue_reset_link(member=expert, by=admin)).url if by_link else "/account/"
    assert "revoked your API token" in browser.post(url, NEW | {"old_password": PASSWORD}, follow=True).text
    assert has_password(expert, "another long one")
    assert client.get("/api/studies/", headers=token).status_code == 401
    assert browser.get("/account/").status_code == 200


def test_removal_from_one_study_leaves_the_others_open(admin, expert, client):
    other = create_study(name="Other")
    members.add_member(study=other, user=expert.user, roles=["expert"])
    token, browser = bearer(expert), client_of(expert)
    members.remove_member(member=expert, by=admin)
    for study, status in ((other, 200), (admin.study, 404)):
        assert client.get(f"/api/studies/{study.id}/", headers=token).status_code == status
        assert browser.get(f"/studies/{study.id}/guidelines/").status_code == status


def test_a_removed_site_admin_returns_with_a_line_in_the_log(admin, reviewer):
    User.objects.filter(id=reviewer.user_id).update(is_superuser=True)
    removed = client_of(admin).post(f"/studies/{admin.study_id}/people/{reviewer.id}/remove/", follow=True)
    assert "can open the study again" in removed.text
    client_of(reviewer).get(f"/studies/{admin.study_id}/guidelines/")
    line = admin.study.events.first()
    assert (line.actor, line.action) == (reviewer, "Joined by opening the study as a site admin")
    assert line.actor.group == "international relations"


@pytest.mark.parametrize("action", ["remove/", ""])
def test_cancelling_a_former_admins_invitations_is_said_and_logged(admin, action):
    leaving = join(admin.study, "Second", "admin")
    for name in ("Expert 8", "Expert 9"):
        invitations.invite(by=leaving, roles=["expert"], group="", name=name)
    url = f"/studies/{admin.study_id}/people/{leaving.id}/{action}"
    said = "the invitations that Second made for Expert 8 and Expert 9"
    assert said in client_of(admin).post(url, {"name": "Second", "roles": ["expert"]}, follow=True).text
    assert admin.study.events.first().action == f"Cancelled {said}"


@pytest.mark.parametrize("group", ["", "law"])
def test_a_second_invitation_adds_its_role_and_keeps_the_group(admin, expert, group):
    client_of(expert).post(
        invitations.invite(by=admin, roles=["reviewer"], group=group), {"this_account": ""}
    )
    expert.refresh_from_db()
    assert (expert.roles, expert.group) == (["expert", "reviewer"], "psychology")


@pytest.mark.parametrize("secret", ["New token", "Password link"])
def test_reloading_makes_no_second_secret(admin, expert, secret):
    browser = client_of(admin)
    url = (
        "/account/tokens/"
        if secret == "New token"
        else f"/studies/{admin.study_id}/people/{expert.id}/password/"
    )
    shown = browser.post(url, {"name": "Notebook"}, follow=True)
    [(landing, _)] = shown.redirect_chain
    assert f'aria-label="{secret}"' in shown.text
    assert f'aria-label="{secret}"' not in browser.get(landing).text


def test_a_form_sent_after_the_sign_in_ended_comes_back_whole(admin, client):
    typed = {"text": "Our <own> rules, which took an hour to write down.", "based_on": 1}
    back = client.post(f"/studies/{admin.study_id}/guidelines/edit/", typed)
    assert back.status_code == 401
    assert back.context["fields"] == [("text", typed["text"]), ("based_on", "1")]
    assert "Our &lt;own&gt; rules" in back.text
    assert "Our" not in guidelines_of(admin.study).text
    assert PASSWORD not in client.post("/account/", {"old_password": PASSWORD}).text


@pytest.mark.parametrize(("origin", "offered"), [("http://testserver", True), ("https://example.org", False)])
def test_only_our_own_outdated_form_is_offered_for_sending_again(admin, origin, offered):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin.user, "django.contrib.auth.backends.ModelBackend")
    back = browser.post("/account/", {"name": "Another"}, headers={"Origin": origin})
    assert (back.status_code, "Send it again" in back.text) == (403, offered)


def test_a_box_that_polls_gets_a_notice_and_not_the_sign_in_page(admin, client):
    back = client.get(f"/studies/{admin.study_id}/jobs/1/", headers={"HX-Request": "true"})
    assert (back.status_code, back["HX-Retarget"]) == (286, "#signed-out")
    assert "Your sign-in has ended" in back.text


def test_a_name_that_is_taken_is_refused_in_plain_words(admin):
    create_study(name="Other")
    browser, url = client_of(admin), f"/studies/{admin.study_id}/settings/"
    assert re.search(r'name="name" value="Study"', browser.get(url).text)
    for refused in (
        browser.post(url, {"name": "other", "break_minutes": 30}),
        browser.patch(f"/api{url.removesuffix('settings/')}", {"name": "other"}, "application/json"),
    ):
        assert "There is already a study called" in refused.text
        assert "study_names_differ" not in refused.text


def test_the_demos_accounts_close_together_and_a_namesake_is_left_alone(study):
    first, *others = (join(study, name, "expert") for name in ACCOUNTS)
    token = bearer(first)
    others[0].user.username = "renamed"
    others[0].user.save()
    assert not close_demo_accounts()
    User.objects.filter(username="renamed").update(username=others[0].name)
    assert [close_demo_accounts(), close_demo_accounts()] == [True, False]
    assert not has_password(first, PASSWORD)
    assert Client().get("/api/studies/", headers=token).status_code == 401


def test_advice_and_links_use_this_sites_command_and_address(admin, expert, client, settings):
    settings.COMMAND, settings.PUBLIC_URL = "./run", "https://xenoweb.example.org"
    assert "./run admin-link" in client.get("/sign-in/").text
    path = f"/api/studies/{admin.study_id}/members/"
    following = client_of(admin).get(path, {"page_size": 1}).json()["next"]
    assert following == f"https://xenoweb.example.org{path}?page=2&page_size=1"


def test_an_invitation_that_two_people_opened_serves_the_first(admin, expert, peer):
    link = invitations.invite(by=admin, roles=["reviewer"], group="")
    invitation = invitations.find_invitation(link.split("/")[2])
    invitations.accept(invitation=invitation, user=expert.user)
    with pytest.raises(Refused, match="already been used"):
        invitations.accept(invitation=invitation, user=peer.user)
