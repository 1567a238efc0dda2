from django.urls import resolve

from annotation.api.views import ApiView
from annotation.models import Study
from tests.support.cast import client_of
from tests.support.routes import addresses
from xenoweb.demo.study import account


def test_every_endpoint_refuses_an_option_that_it_does_not_know(db, demo_values):
    client = client_of(account(Study.objects.get(), "demo-admin"))
    for name, address in addresses(demo_values).items():
        if address.startswith("/api/") and name not in ("api-schema", "api-docs"):
            assert issubclass(resolve(address).func.view_class, ApiView), name
            assert "no option “colour”" in client.get(address, {"colour": "red"}).text, name


def test_a_body_may_have_what_was_read_and_nothing_else(db, demo_values):
    study = Study.objects.get()
    client, address = client_of(account(study, "demo-admin")), f"/api/studies/{study.id}/"
    assert client.patch(address, client.get(address).json(), "application/json").status_code == 200
    for answer in (
        client.patch(address, {"dayly_cap": 5}, "application/json"),
        client.post(f"{address}releases/", {"dayly_cap": 5}, "application/json"),
    ):
        assert answer.status_code == 400
        assert "no option “dayly_cap”" in answer.json()["detail"]
