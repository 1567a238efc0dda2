"""The OpenAPI schema tells the truth, and no input crashes an endpoint."""

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from annotation.models import Study
from annotation.people.members import add_member
from annotation.people.tokens import create_token
from xenoweb.demo.study import account

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def application():
    """The site in this process, with each request inside the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


def test_every_endpoint_answers_as_its_schema_says(db, demo_values, application, subtests):
    study = Study.objects.get()
    user = add_member(study=study, user=account(study, "demo-expert1").user, roles=["admin", "reviewer"]).user
    headers = {"Authorization": f"Bearer {create_token(user=user, name='Test')}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", application)

    def try_out(operation):
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(modes))
        def call(case):
            # Real ids, or nearly every answer would be 404.
            case.path_parameters = {name: demo_values[name] for name in case.path_parameters or ()}
            with transaction.atomic():
                case.call_and_validate(headers=headers, checks=CHECKS)
                transaction.set_rollback(True)

        call()

    for result in schema.get_all_operations():
        with subtests.test(result.ok().label):
            try_out(result.ok())
