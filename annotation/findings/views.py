"""The modules that load NumPy are imported inside the views, so that the web process starts light."""

from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation.access import OVERSEERS, study_page
from annotation.agreement.report import comparable_questions
from annotation.batches.forms import dealing_defaults
from annotation.batches.plan import preview
from annotation.batches.upkeep import PERIODS
from annotation.batches.views import asks_to_create, made_message
from annotation.errors import Refused
from annotation.findings.asking import AskedForm, groupings_of
from annotation.findings.forms import USUAL_MARGIN, MeasuringForm
from annotation.log import log_action
from annotation.models import Member, Role
from annotation.pages import page, refusal_on, submitted
from annotation.people.members import experts_of
from annotation.posts.filter_forms import FilterForm

if TYPE_CHECKING:
    from annotation.findings.results import Findings

CONTENT_TYPES = {"svg": "image/svg+xml", "csv": "text/csv", "html": "text/html"}


@study_page(*OVERSEERS)
def findings_page(request: HttpRequest, member: Member) -> HttpResponse:
    from annotation.findings.report import shown
    from annotation.findings.results import findings_for, note_shown

    study = member.study
    filter_form, form = FilterForm(request.GET, study), AskedForm(request.GET, study)
    context: dict[str, Any] = {"filter_form": filter_form}
    try:
        if filter_form.is_valid():
            findings = findings_for(member, form.asked(filter_form.post_filter)).with_defaults()
            if "download" in request.GET:
                return download(member, findings, request.GET["download"], "with_text" in request.GET)
            note_shown(member, findings)
            context |= shown(findings, with_text=True)
            asked = findings.asked
            context |= {
                "periods": PERIODS,
                "groupings": groupings_of(study),
                "sides": [("first", "Compare", asked.first), ("second", "with", asked.second)],
                "questions": comparable_questions(study),
            }
    except Refused as refusal:
        context["problem"] = str(refusal)
    return page(request, member, "findings/findings.html", **context)


def download(member: Member, findings: Findings, name: str, with_text: bool) -> HttpResponse:
    """`name` is "report.html", or a figure's key with ".svg" or ".csv"."""
    from annotation.findings.figures import figures_of
    from annotation.findings.report import report_of
    from annotation.findings.results import note_shown

    note_shown(member, findings)
    key, _, suffix = name.partition(".")
    if name == "report.html":
        content = report_of(findings, with_text=with_text)
        if with_text:
            log_action(member.study, member, "Downloaded a report with example posts")
    else:
        figure = figures_of(findings).get(key)
        content = (figure and {"svg": figure.svg, "csv": "\ufeff" + figure.csv}.get(suffix)) or ""
    if not content:
        raise Http404("There is no such figure in these findings.")
    disposition = content_disposition_header(True, f"{slugify(member.study.name) or 'study'}-{name}")
    content_type = f"{CONTENT_TYPES[suffix]}; charset=utf-8"
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


@study_page(Role.ADMIN)
def measuring_round(request: HttpRequest, member: Member) -> HttpResponse:
    from annotation.findings.measuring import Design, create_measuring_round

    study, data = member.study, submitted(request)
    if not (experts_of(study) and study.post_count):
        context = {"available": study.post_count, "experts": experts_of(study)}
        return page(request, member, "batches/not_ready.html", **context)
    filter_form = FilterForm(data or request.GET, study)
    by = request.GET.get("by", "")
    defaults = {"by": by, "margin": USUAL_MARGIN * (2.5 if by else 1), "batches_each": 1}
    form = MeasuringForm(data or dealing_defaults(study) | defaults, study)
    context = {}
    if form.is_valid() and filter_form.is_valid():
        aim, plan = form.aim(filter_form.post_filter), form.plan()
        with refusal_on(form):
            if asks_to_create(request, member, form):
                return made_message(request, create_measuring_round(by=member, aim=aim, plan=plan))
            design = Design(study, aim, plan.experts)
            context = {"design": design, "shares": preview(form.plan(posts=design.count), design.count)}
    return page(request, member, "findings/measuring.html", form=form, filter_form=filter_form, **context)
