from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import OVERSEERS, study_page
from annotation.errors import Refused
from annotation.models import Job, Member, Role, Study, Suggestion
from annotation.pages import page, refusal_as_message, slice_of, submitted
from modeling.site import downloads, presenting, training
from modeling.site.activation import LANE, request_activation, request_scoring
from modeling.site.forms import TrainingForm
from modeling.site.labels import label_counts, require_enough_labels
from modeling.site.models import Version
from modeling.site.patterns import find_patterns
from modeling.site.setup import change_setup
from modeling.site.versions import check_features

CHANGES_SHOWN = 10
# A few labels come and go with disputes. Below this share of them, an import has been undone or the like.
LABELS_KEPT = 0.95


@study_page(*OVERSEERS)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return overview_page(request, member, TrainingForm(None, member.study))


def overview_page(request: HttpRequest, member: Member, form: TrainingForm) -> HttpResponse:
    study = member.study
    counts = label_counts(study)
    versions = presenting.listed_versions(study)
    active = Version.objects.active(study)
    jobs = jobs_to_show(study)
    context: dict[str, Any] = {
        "form": form,
        "label_count": sum(counts.values()),
        "lacking": refusal_of(require_enough_labels, counts),
        "jobs": jobs,
        "busy": any(not job.finished for job in jobs),
        "failed": any(job.error for job in jobs),
        "versions": slice_of(request, versions, size=20),
        "active": active,
    }
    if active:
        context |= {
            "outdated": refusal_of(check_features, active),
            "newer": versions.filter(number__gt=active.number).first(),
            "labels_gone": context["label_count"] < LABELS_KEPT * active.label_count,
            "unscored": 0 if context["busy"] else Suggestion.objects.lacking(study).count(),
            "basis": presenting.basis(active.report),
            "additions": presenting.addition_rows(active),
            "curve": presenting.learning_curve(study, active.recipe),
        }
    return page(request, member, "modeling/model.html", **context)


def refusal_of(check: Callable[[Any], None], subject: Any) -> str:
    try:
        check(subject)
    except Refused as refusal:
        return str(refusal)
    return ""


def jobs_to_show(study: Study) -> list[Job]:
    """How the last training or switch ended, which routine work must not push away, and the work in hand."""
    jobs = study.jobs.filter(lane=LANE).order_by("id")
    asked_for = jobs.filter(kind__in=[training.KIND, "activate"]).last()
    current = jobs.filter(state__in=Job.UNFINISHED).first() or jobs.last()
    # The page words a version's warning itself, for as long as it is true.
    shown = [job for job in (asked_for, current) if job and "warning" not in (job.result or {})]
    return list(dict.fromkeys(shown))


@study_page(Role.ADMIN)
def save_setup(request: HttpRequest, member: Member, retrain: bool = False) -> HttpResponse:
    """Retrain saves the form too, so that it trains with what the page shows."""
    form = TrainingForm(submitted(request), member.study)
    if not form.is_valid():
        return overview_page(request, member, form)
    with refusal_as_message(request):
        change_setup(by=member, **form.changes())
        if retrain:
            training.request_training(study=member.study, by=member)
        else:
            messages.success(request, "Saved. The next training will use these settings.")
    return redirect("model", member.study_id)


def version_of(member: Member, number: int) -> Version:
    return get_object_or_404(Version.objects.of(member.study), number=number)


@study_page(*OVERSEERS)
def version_page(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = version_of(member, number)
    changes = []
    if earlier := Version.objects.of(member.study).filter(number=version.compared_with or 0).first():
        for title, patterns in (
            ("gained", find_patterns(version, not_in=earlier)),
            ("lost", find_patterns(earlier, not_in=version)),
        ):
            changes.append({"title": title, "count": patterns.count(), "patterns": patterns[:CHANGES_SHOWN]})
    return page(
        request,
        member,
        "modeling/version.html",
        version=version,
        metrics=presenting.metric_rows(version.metrics),
        basis=f"{presenting.HELD_OUT} {presenting.basis(version.report)}",
        languages=presenting.language_rows(version),
        additions=presenting.addition_rows(version),
        probes=presenting.probe_groups(version),
        cleaning=presenting.cleaning_rows(version),
        precision_recall=presenting.precision_recall_chart(version),
        calibration=presenting.calibration_chart(version),
        changes=changes,
    )


@require_POST
@study_page(Role.ADMIN)
def activate(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    with refusal_as_message(request):
        request_activation(version=version_of(member, number), by=member)
    return redirect("model", member.study_id)


@require_POST
@study_page(Role.ADMIN)
def score(request: HttpRequest, member: Member) -> HttpResponse:
    with refusal_as_message(request):
        request_scoring(study=member.study, by=member)
    return redirect("model", member.study_id)


@study_page(*OVERSEERS)
def download_model(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return downloads.model_file(version_of(member, number))


@study_page(Role.ADMIN)
def download_labels(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return downloads.labels_file(version_of(member, number), member)
