from django.http import HttpRequest, HttpResponse

from annotation.access import OVERSEERS, study_page
from annotation.batches.progress import skips_with_notes
from annotation.dashboard.overview import overview_of
from annotation.dashboard.plots import plots_of
from annotation.dashboard.steps import steps_for
from annotation.models import Member
from annotation.pages import page


@study_page(*OVERSEERS)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    from annotation.findings.wording import in_large_type

    overview = overview_of(member)
    steps = steps_for(member, overview)
    return page(
        request,
        member,
        "dashboard/dashboard.html",
        overview=overview,
        estimate=in_large_type(overview.posts.estimate),
        skip_notes=skips_with_notes(member.study).count(),
        plots=plots_of(overview),
        steps=steps,
        next_step=next(step for step in steps if step.needed and not step.done),
    )
