"""The paper's experiment as a job, with a part for each cell and one for the tree search."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.errors import Conflict, Refused
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import Job, Member, Study
from annotation.studies.actions import lock_study
from modeling.errors import TooFewLabels
from modeling.evaluation.cells import CELLS, FOLD_KINDS, MIN_POSTS_PER_CLASS, Cell, available_cells
from modeling.evaluation.summary import summarise
from modeling.features.readers import PAPER
from modeling.site.labels import examples_of, label_counts, require_enough_labels, training_labels
from modeling.site.models import Experiment
from modeling.site.steps import JobState, collect_parts
from modeling.site.stored_features import read_in_parts

KIND = "experiment"
TREE_SEARCH = "The search for the fewest trees"


@dataclass(kw_only=True)
class Run(JobState):
    folds: str
    # Whether workers have been asked to read the posts, and the id of the row that then holds the labels.
    prepared: bool = False
    experiment: int | None = None


@transaction.atomic
def request_experiment(*, study: Study, by: Member | None, folds: str) -> Job:
    require_enough_labels(label_counts(study), MIN_POSTS_PER_CLASS, "The experiment")
    lock_study(study)
    if running := study.jobs.filter(kind=KIND, state__in=Job.UNFINISHED).first():
        if running.params["folds"] == folds:
            return running
        raise Conflict("An experiment with other folds is running. Wait for it, or cancel it on its page.")
    log_action(study, by, f"Started the experiment with {FOLD_KINDS[folds]} folds")
    return queue.enqueue(
        study=study, kind=KIND, title="Running the experiment", by=by, lane=KIND, folds=folds
    )


def run_experiment(job: Job) -> dict[str, Any]:
    run = Run.of(job)
    if run.experiment is None:
        collect_parts(job)
        labels = training_labels(job.study)
        if not run.prepared:
            run.prepared = True
            run.save(job)
            read_in_parts(job, [post_id for post_id, _ in labels], PAPER)
        run.experiment = Experiment.objects.create(
            study=job.study, folds=run.folds, labels=labels, label_count=len(labels)
        ).id
        run.save(job)
    if not job.parts.exists():
        cells = [cell for cell in CELLS if cell in available_cells()]
        parts = [{"experiment": run.experiment, "cell": cell} for cell in [*cells, None]]
        runner.wait_for_parts(job, kind="experiment-part", parts=parts, message="Comparing the methods")
    return conclude(job, run.experiment)


def run_part(part: Job) -> dict[str, Any]:
    """One cell or, without a cell, the tree search."""
    from threadpoolctl import threadpool_limits

    from modeling.evaluation.experiment import run_cell, search_trees

    experiment = Experiment.objects.get(id=part.params["experiment"])
    examples = examples_of(experiment.labels, PAPER)
    try:
        # Parts spread over workers, whose threads would only fight for the same cores.
        with threadpool_limits(1):
            if cell := part.params["cell"]:
                return run_cell(examples.features, examples.y, cell[0], cell[1], folds=experiment.folds)
            return search_trees(examples.features, examples.y, folds=experiment.folds)
    except TooFewLabels as error:
        raise Refused(str(error)) from error


def conclude(job: Job, experiment_id: int) -> dict[str, Any]:
    from modeling.evaluation import figures

    runner.report(job, "Drawing the figures")
    results, failures = {}, {}
    for part in job.parts.order_by("id"):
        name = Cell(*part.params["cell"]).name if part.params["cell"] else TREE_SEARCH
        if part.result is None:
            failures[name] = part.error
        else:
            results[name] = part.result
    search = results.pop(TREE_SEARCH, None)
    if not results:
        raise Refused(next(iter(failures.values())))

    summary = summarise(results.values())
    drawn = {"box-plots.svg": figures.box_plots_svg(summary), "scatter.svg": figures.scatter_svg(summary)}
    if search:
        drawn["trees.svg"] = figures.tree_search_svg(search)
    Experiment.objects.filter(id=experiment_id).update(
        summary=summary, tree_search=search, failures=failures, figures=drawn, finished_at=timezone.now()
    )
    return {
        "experiment": experiment_id,
        "summary": f"The experiment gave results for {len(results)} of {len(CELLS)} combinations.",
    }
