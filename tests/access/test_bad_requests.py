import pytest

from tests.support.cast import client_of

HUGE = 10**30


@pytest.mark.parametrize(
    "path",
    [
        f"/studies/{HUGE}/",
        f"/studies/{{study}}/posts/{HUGE}/",
        f"/studies/{{study}}/batches/{HUGE}/",
        f"/studies/{{study}}/guidelines/{HUGE}/",
        f"/studies/{{study}}/patterns/{HUGE}/",
        f"/api/studies/{HUGE}/",
        f"/api/studies/{{study}}/posts/{HUGE}/explanation/",
        f"/api/studies/{{study}}/jobs/{HUGE}/",
    ],
)
def test_an_impossible_id_is_not_found(admin, path):
    assert client_of(admin).get(path.format(study=admin.study_id)).status_code == 404


@pytest.mark.parametrize(
    "body",
    [
        "[" * 100_000,
        '{"note": "' + "x" * 5_000_000 + '"}',
        '{"post": 1, "value": "skip", "seconds": "NaN"}',
        "[]",
    ],
    ids=["deep", "large", "not a number", "not an object"],
)
def test_a_label_that_makes_no_sense_is_refused_with_its_cause(expert, body):
    answer = client_of(expert).post(f"/api/studies/{expert.study_id}/labels/", body, "application/json")
    assert answer.status_code == 400
    assert "batches" not in str(answer.json())


@pytest.mark.parametrize("username", ["a\0b", "x" * 5000, ""], ids=["NUL", "long", "empty"])
def test_an_impossible_user_name_is_just_wrong(db, client, username):
    assert client.post("/sign-in/", {"username": username, "password": "guess"}).status_code == 200


def test_an_unknown_address_is_refused_with_advice(db, client):
    answer = client.get("/sign-in/", headers={"host": "elsewhere.invalid"})
    assert answer.status_code == 400
    assert "XENOWEB_URL" in answer.text
