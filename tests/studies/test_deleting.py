import io
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.deleting.actions import delete_study
from annotation.errors import Refused
from annotation.importing.actions import upload_file
from annotation.jobs import queue, runner, upkeep, worker
from annotation.models import Job, Study
from annotation.people.invitations import invite
from annotation.releases.actions import start_release
from annotation.review.actions import add_comment, decide
from annotation.studies.actions import create_study
from modeling.site.models import Setup, StoredFeatures
from tests.importing.helpers import run_import
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out, join
from xenoweb.demo.study import ACCOUNTS, account, found_study


def fill(study):
    """Give a study rows in most tables. Returns its admin."""
    admin, expert = join(study, f"{study.name} admin", "admin"), join(study, f"{study.name} expert", "expert")
    run_import(study, "id,text\n1,A post\n2,A POST\n")
    study.refresh_from_db()
    [post] = add_posts(study, ["Another"])
    hand_out(admin, expert)
    answer(expert, post, "xenophobic")
    decide(reviewer=admin, post_id=post.id, value="xenophobic", revision=post.revision)
    add_comment(author=admin, post=post, text="A hard one")
    add_opinions(study, {post: 0.9})
    StoredFeatures.objects.create(post=post, version="1", data=b"")
    Setup.objects.write(study, retrain_after=1)
    worker.run_to_end(start_release(study=study, by=admin))
    upload_file(study=study, stream=io.BytesIO(b"text\nWaiting\n"), name="more.csv", size=13)
    invite(by=admin, roles=["expert"], group="other")
    return admin


def row_counts():
    tables = [table for table in apps.get_models() if table.__module__.startswith(("annotation", "modeling"))]
    return {table.__name__: table.objects.count() for table in tables}


def work():
    upkeep.run_periodic_tasks()
    while job := queue.ready_jobs().first():
        runner.run(job.id)


def test_deleting_leaves_nothing_of_the_study_and_all_of_the_others(study):
    fill(study)
    before = row_counts()
    admin = fill(create_study(name="Trial"))
    delete_study(by=admin, name="Trial")
    work()
    assert row_counts() == before
    assert User.objects.filter(id=admin.user_id).exists()


def test_the_page_and_the_api_want_the_exact_name(admin):
    client, path = client_of(admin), f"/studies/{admin.study_id}/delete/"
    assert "Nothing was deleted" in client.post(path, {"name": "study"}).text
    assert client.post(f"/api{path}", {"name": "Other"}, "application/json").status_code == 400
    assert not Job.objects.exists()
    assert client.post(f"/api{path}", {"name": "Study"}, "application/json").status_code == 204


def test_the_study_closes_at_once_even_to_a_site_admin_and_frees_its_name(admin, expert, client):
    User.objects.filter(id=admin.user_id).update(is_superuser=True)
    link = invite(by=admin, roles=["expert"], group="other")
    client_of(admin).post(f"/studies/{admin.study_id}/delete/", {"name": "Study"})
    for member in (admin, expert):
        assert client_of(member).get(f"/studies/{admin.study_id}/").status_code == 404
        assert client_of(member).get("/api/studies/").json()["results"] == []
    assert client.get(link).status_code == 404
    assert create_study(name="Study")


def test_no_schedule_starts_work_on_a_closed_study(study):
    admin = fill(study)
    study.collections.create(name="Weekly", source="x", weekly=True, next_run_at=timezone.now())
    delete_study(by=admin, name="Study")
    upkeep.run_periodic_tasks()
    assert [job.kind for job in queue.ready_jobs()] == [Study.DELETION_JOB]


def outlive_the_study(job):
    delete_study(by=job.created_by, name="Study")
    work()
    runner.report(job, "Still going")
    raise AssertionError("The job went on")


def test_a_job_that_is_running_stops_and_its_command_says_why(admin, settings, caplog):
    settings.JOB_HANDLERS = settings.JOB_HANDLERS | {"long": f"{__name__}.outlive_the_study"}
    with pytest.raises(Refused, match="study was deleted"):
        worker.run_to_end(queue.enqueue(study=admin.study, kind="long", title="Long", by=admin, lane="posts"))
    assert not Study.objects.exists()
    assert "went on" not in caplog.text


def test_a_deletion_that_failed_is_tried_again(admin):
    delete_study(by=admin, name="Study")
    queue.fail(Job.objects.all(), "The disk is full.")
    work()
    assert Study.objects.exists()
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    work()
    assert not Study.objects.exists()


def test_the_demo_can_be_added_again_once_deleted(db):
    demo = found_study()
    delete_study(by=account(demo, "demo-admin"), name=demo.name)
    assert found_study().members.count() == len(ACCOUNTS)


def test_the_demo_does_not_take_over_an_account_that_is_in_use(study):
    User.objects.filter(id=join(study, "Expert 1", "expert").user_id).update(username="demo-expert1")
    with pytest.raises(Refused, match="demo-expert1, which is taken"):
        found_study()
