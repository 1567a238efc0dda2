from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import OVERSEERS, study_page
from annotation.errors import Refused
from annotation.models import Job, Member, Role, Study
from annotation.pages import page, refusal_as_message, slice_of
from modeling.site import downloads, presenting
from modeling.site.activation import LANE, request_activation
from modeling.site.forms import TrainingForm
from modeling.site.labels import label_counts
from modeling.site.models import Setup, Version
from modeling.site.patterns import find_patterns
from modeling.site.setup import change_setup
from modeling.site.training import request_training, require_enough_labels
from modeling.site.versions import check_features

CHANGES_SHOWN = 10


@study_page(*OVERSEERS)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return overview_page(request, member, TrainingForm(instance=Setup.objects.of(member.study)))


def overview_page(request: HttpRequest, member: Member, form: TrainingForm) -> HttpResponse:
    study = member.study
    counts = label_counts(study)
    active = Version.objects.active(study)
    context: dict[str, Any] = {
        "form": form,
        "label_count": sum(counts.values()),
        "lacking": refusal_of(require_enough_labels, counts),
        "job": job_to_show(study),
        "versions": slice_of(request, Version.objects.of(study).defer("report", "settings"), size=20),
        "active": active,
    }
    if active:
        context |= {
            "outdated": refusal_of(check_features, active),
            "cleaning": presenting.cleaning_rows(active),
            "curve": presenting.learning_curve(study, active.recipe),
        }
    return page(request, member, "modeling/model.html", **context)


def refusal_of(check: Callable[[Any], None], subject: Any) -> str:
    try:
        check(subject)
    except Refused as refusal:
        return str(refusal)
    return ""


def job_to_show(study: Study) -> Job | None:
    jobs = study.jobs.filter(lane=LANE)
    return jobs.filter(state__in=Job.UNFINISHED).order_by("id").first() or jobs.order_by("id").last()


@require_POST
@study_page(Role.ADMIN)
def save_setup(request: HttpRequest, member: Member, retrain: bool = False) -> HttpResponse:
    """Retrain saves the form too, so that it trains with what the page shows."""
    form = TrainingForm(request.POST)
    if not form.is_valid():
        return overview_page(request, member, form)
    with refusal_as_message(request):
        change_setup(by=member, **form.cleaned_data)
        if retrain:
            request_training(study=member.study, by=member)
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
        samples=presenting.sample_rows(version),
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


@study_page(*OVERSEERS)
def download_model(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return downloads.model_file(version_of(member, number))


@study_page(Role.ADMIN)
def download_labels(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return downloads.labels_file(version_of(member, number), member)
