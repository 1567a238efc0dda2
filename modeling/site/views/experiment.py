from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import OVERSEERS, study_page
from annotation.errors import Refused
from annotation.models import Member, Role
from annotation.pages import page, refusal_as_message
from modeling.evaluation.cells import CELLS, METRICS, NO_WORD2VEC, available_cells
from modeling.evaluation.summary import RANKED_METRICS
from modeling.site import downloads
from modeling.site.experiments import KIND, request_experiment
from modeling.site.forms import ExperimentForm
from modeling.site.models import Experiment

RUNS_SHOWN = 20


@study_page(*OVERSEERS)
def experiment_page(request: HttpRequest, member: Member, experiment_id: int | None = None) -> HttpResponse:
    finished = Experiment.objects.finished(member.study)
    experiment = finished.first() if experiment_id is None else get_object_or_404(finished, id=experiment_id)
    return page(
        request,
        member,
        "modeling/experiment.html",
        form=ExperimentForm(),
        job=member.study.jobs.filter(kind=KIND).order_by("id").last(),
        unavailable="" if available_cells() == list(CELLS) else NO_WORD2VEC,
        experiment=experiment,
        tables=[fold_table(experiment, metric) for metric in RANKED_METRICS if experiment],
        runs=finished.defer("summary", "tree_search")[:RUNS_SHOWN],
    )


def fold_table(experiment: Experiment, metric: str) -> dict[str, Any]:
    rows = []
    for row in experiment.summary["rows"]:
        by_fold = list(zip(row[metric]["folds"], row[metric]["ranks"], strict=True))
        rows.append({"name": row["name"], "by_fold": by_fold, **row[metric]})
    return {"title": METRICS[metric], "rows": sorted(rows, key=lambda row: -row["mean"])}


@require_POST
@study_page(Role.ADMIN)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExperimentForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise Refused("Choose how to split the posts.")
        request_experiment(study=member.study, by=member, **form.cleaned_data)
    return redirect("experiment", member.study_id)


@study_page(*OVERSEERS)
def download(request: HttpRequest, member: Member, experiment_id: int, name: str) -> HttpResponse:
    experiment = get_object_or_404(Experiment.objects.finished(member.study), id=experiment_id)
    return downloads.experiment_file(experiment, name)
