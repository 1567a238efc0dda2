from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.errors import Refused
from annotation.jobs import queue, runner, upkeep, worker
from annotation.models import Job
from annotation.studies.actions import create_study
from tests.support.cast import client_of

MESSAGES = []


def send_message():
    MESSAGES.append("There is work.")


def add_up(job):
    if not job.parts.exists():
        runner.wait_for_parts(
            job, kind="square", parts=[{"of": n} for n in job.params["numbers"]], message=""
        )
    return {"total": sum(part.result["square"] for part in job.parts.filter(state="done"))}


def square(job):
    if job.params["of"] < 0:
        raise Refused("That is negative.")
    return {"square": job.params["of"] ** 2}


@pytest.fixture
def enqueue(study, settings):
    settings.JOB_HANDLERS = {"add_up": f"{__name__}.add_up", "square": f"{__name__}.square"}
    return lambda kind, **params: queue.enqueue(study=study, kind=kind, title="Sums", by=None, **params)


def go_silent(job):
    Job.objects.filter(id=job.id).update(heartbeat_at=timezone.now() - timedelta(hours=1))


def test_a_failed_part_does_not_lose_the_others(enqueue):
    assert worker.run_to_end(enqueue("add_up", numbers=[2, -1, 3])).result == {"total": 13}


def test_a_refusal_becomes_the_jobs_error(enqueue):
    with pytest.raises(Refused, match="negative"):
        worker.run_to_end(enqueue("square", of=-1))


def test_a_job_is_claimed_once(enqueue):
    job = enqueue("square", of=2)
    assert runner.claim(job.id)
    assert runner.claim(job.id) is None


def test_a_lane_runs_one_job_at_a_time_in_order(enqueue):
    first, second = (enqueue("square", of=2, lane="sums") for _ in range(2))
    assert runner.claim(second.id) is None
    assert runner.claim(first.id)
    assert runner.claim(second.id) is None
    queue.cancel(first)
    assert runner.claim(second.id)


def test_whole_jobs_go_first_and_those_with_parts_take_turns(enqueue):
    def next_numbers(count):
        earlier = set(Job.objects.filter(kind="square", state="done"))
        for _ in range(count):
            runner.run_next()
        done = Job.objects.filter(kind="square", state="done").order_by("finished_at")
        return [job.params["of"] for job in done if job not in earlier]

    enqueue("add_up", numbers=[1, 2, 3, 4, 5, 6])
    assert next_numbers(3) == [1, 2]
    other = create_study(name="Other")
    queue.enqueue(study=other, kind="add_up", title="Sums", by=None, numbers=[11, 12, 13])
    enqueue("square", of=100)
    assert next_numbers(7) == [100, 3, 11, 4, 12, 5]


def test_many_parts_leave_few_messages_waiting(enqueue, settings, transactional_db):
    settings.JOB_SENDER = f"{__name__}.send_message"
    job = enqueue("add_up", numbers=list(range(30)))
    while MESSAGES:
        assert len(MESSAGES) <= 2
        MESSAGES.pop()
        runner.run_next()
    job.refresh_from_db()
    assert job.result == {"total": 8555}


def test_a_silent_worker_loses_its_job_to_another(enqueue):
    job = runner.claim(enqueue("square", of=2).id)
    go_silent(job)
    upkeep.sweep()
    assert runner.claim(job.id)
    with pytest.raises(runner.Released):
        runner.report(job, "Still here")


def test_a_job_that_always_kills_its_worker_fails_with_a_message(enqueue):
    job = enqueue("square", of=2)
    while runner.claim(job.id):
        go_silent(job)
        upkeep.sweep()
    job.refresh_from_db()
    assert "worker stopped every time" in job.error


def test_a_job_with_no_worker_says_so_and_does_not_spin(enqueue, admin):
    job = enqueue("square", of=2)
    shown = client_of(admin).get(f"/studies/{job.study_id}/jobs/{job.id}/").text
    assert "No worker is running" in shown
    assert "<progress" not in shown
