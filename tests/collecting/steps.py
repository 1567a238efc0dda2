from django.utils import timezone

from annotation.collecting.actions import like_the_paper, save_collection, start_collection
from annotation.jobs import runner
from annotation.models import Job


def define(study, source, **values):
    return save_collection(collection=like_the_paper(study, source), by=None, **{"name": "Weekly"} | values)


def work_on(job):
    """One turn of a worker, as if any pause were over."""
    Job.objects.filter(id=job.id).update(run_after=timezone.now())
    runner.run(job.id)
    job.refresh_from_db()
    job.study.refresh_from_db()
    return job


def collect(collection):
    job = start_collection(collection=collection, by=None)
    while not work_on(job).finished:
        pass
    return job
