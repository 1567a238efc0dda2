"""What the Model page does while a job runs, stalls or ends."""

from django.conf import settings
from django.utils import timezone

from annotation.jobs import queue
from annotation.models import Job
from modeling.site.training import request_training
from tests.modeling_site.steps import send
from tests.support.browser import sign_in


def test_a_job_that_ends_leaves_what_is_being_typed(site_url, study, labelled, admin, new_page):
    job = request_training(study=study, by=admin)
    page = new_page(site_url)
    sign_in(page, admin.user.username)
    page.goto(f"/studies/{study.id}/model/")
    page.get_by_label("Retrain by itself").fill("250")
    queue.cancel(job)
    page.get_by_text("what you typed stays").wait_for()
    assert page.get_by_label("Retrain by itself").input_value() == "250"


def test_a_stalled_job_does_not_say_that_it_has_not_started(study, labelled, admin):
    request_training(study=study, by=admin)
    assert "has not started" in send(admin, "get", "model").text
    Job.objects.update(state="running", attempts=1, heartbeat_at=timezone.now() - 2 * settings.JOB_SILENCE)
    assert "has stopped part of the way" in send(admin, "get", "model").text
