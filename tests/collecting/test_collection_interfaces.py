import pytest

from annotation.models import Collection, Job
from annotation.studies.actions import create_study
from tests.collecting.services import TOKEN
from tests.collecting.steps import define, work_on
from tests.support.cast import client_of
from tests.support.site import Site


def test_the_page_shows_the_cost_before_anything_is_fetched(admin, x):
    client = client_of(admin)
    x.publish("migrant", 12)
    new = f"/studies/{admin.study_id}/collections/new/x/"
    assert "deport them all\nillegal aliens" in client.get(new).text
    fields = {"name": "Pilot", "topical_keywords": "migrant\r\n\r\n", "cap": 2000, "neutral_percent": 20}
    page = client.post(new, fields | {"token": TOKEN}).url
    assert "$10.00" in client.get(page).text
    client.post(f"{page}edit/", fields | {"cap": 100})
    assert x.requests == []
    client.post(f"{page}start/")
    assert "is running" in client.post(f"{page}start/", follow=True).text
    work_on(Job.objects.get())
    assert "Fetched 12 posts" in client.get(page).text
    assert "Finished" in client.get(f"/studies/{admin.study_id}/collections/").text
    client.post(f"{page}delete/")
    assert not Collection.objects.exists()


def test_the_api_defines_and_starts_a_collection(admin, expert, x):
    client = client_of(admin)
    path = f"/api/studies/{admin.study_id}/collections/"
    made = client.post(path, {"name": "Pilot", "source": "x", "cap": 40}, "application/json").json()
    assert (made["cost"], made["country"], made["has_token"]) == ("0.20", "US", False)
    one = f"{path}{made['id']}/"
    assert "has no token" in client.post(f"{one}start/").json()["detail"]
    assert client.patch(one, {"token": TOKEN}, "application/json").json()["has_token"]
    assert client.post(f"{one}start/").status_code == 202
    assert client.patch(one, {"cap": 500}, "application/json").status_code == 409
    assert client.delete(one).status_code == 409
    assert client.get(path).json()["results"][0]["cap"] == 40
    assert client_of(expert).get(path).status_code == 403
    foreign = define(create_study(name="Other"), "x")
    assert client.post(f"{path}{foreign.id}/start/").status_code == 404


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"cap": 9}, "between 10 and"),
        ({"topical_keywords": []}, "at least one"),
        ({"topical_keywords": ['""']}, "no words"),
        ({"language": "e n"}, "short code"),
        ({"country": "1"}, "two letters"),
        ({"source": "mastodon"}, "server"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(admin, values, cause):
    values = {"name": "Pilot", "source": "x"} | values
    answer = client_of(admin).post(f"/api/studies/{admin.study_id}/collections/", values, "application/json")
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_the_command_asks_for_the_cost_to_be_accepted_and_erases(tmp_path, x):
    site = Site(tmp_path, XENOWEB_X_API_URL=x.url, XENOWEB_X_TOKEN=TOKEN)
    (tmp_path / "first.csv").write_text("text\nA first post\n")
    site.run("import", tmp_path / "first.csv", "--study", "S")
    x.publish("migrant", 30)
    refused = site.run("collect", "Pilot", "--study", "S", "--source", "x", "--cap", 20, check=False)
    assert "$0.10" in refused.stderr
    assert (refused.returncode, x.requests) == (1, [])
    assert "added 20" in site.run("collect", "Pilot", "--study", "S", "--yes").stdout
    erased = site.run("erase", x.charged[0], "404", "--study", "S").stdout
    assert erased.startswith("Erased the text of 1 post. Not found, and so not erased: 404.")
