from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import Member, Role
from annotation.pages import go_back, page


@study_page(Role.ADMIN)
def job_progress(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    """The fragment that a page polls. When the job ends, the page reloads, unless someone has typed on it."""
    job = get_object_or_404(member.study.jobs, id=job_id)
    response = page(request, member, "jobs/progress.html", job=job)
    if job.finished and "X-Unsaved" not in request.headers:
        response["HX-Refresh"] = "true"
    return response


@require_POST
@study_page(Role.ADMIN)
def cancel_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    job = get_object_or_404(member.study.jobs, id=job_id, parent=None)
    queue.cancel(job)
    log_action(member.study, member, f"Cancelled: {job.title}")
    return go_back(request, member)
