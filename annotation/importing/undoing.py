"""Taking back an import on which nobody has worked yet."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.errors import Conflict
from annotation.importing.judgements import refresh, set_imported_label
from annotation.importing.removing import clear_leftovers, delete_posts, posts_between
from annotation.importing.storing import LANE
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import Assignment, Choice, Comment, Decision, Import, Job, Label, Member, Post, Status
from annotation.studies.actions import lock_study
from annotation.words import counted


def start_undo(*, entry: Import, by: Member | None) -> Job:
    check_undoable(entry)
    title = f"Undoing the import of {entry.name}"
    return queue.enqueue(study=entry.study, kind="undo-import", title=title, by=by, lane=LANE, entry=entry.id)


def run_undo(job: Job) -> dict[str, Any]:
    entry = Import.objects.get(id=job.params["entry"])
    if not entry.undone_at:
        withdraw(job, entry)
    clear_leftovers(job)
    return {"summary": f"The import of {entry.name} is undone."}


@transaction.atomic
def withdraw(job: Job, entry: Import) -> None:
    study = lock_study(job.study)
    runner.report(job, "Removing the posts")
    posts = posts_of(entry)
    # First, since on PostgreSQL this waits for labels that are being saved, which the check then sees.
    assignments = Assignment.objects.filter(post__in=posts)
    batch_ids = list(assignments.values_list("batch", flat=True).distinct())
    assignments.delete()
    check_undoable(entry)
    study.batches.filter(id__in=batch_ids, assignments=None).delete()

    relabelled = earlier_posts_touched(entry)
    for added in added_to_earlier_posts(entry):
        added.delete()
    set_imported_label(entry.labelled_posts, "")
    refresh(relabelled)
    copies = Post.objects.filter(same_as__in=posts)
    copies.update(same_as=None, status=Status.UNLABELLED, label="")

    if entry.last_post_id == study.last_post_id:
        # The newest posts vanish at once, and are deleted afterwards a few at a time.
        study.last_post_id = entry.after_post_id
    else:
        delete_posts(posts)
    study.post_count -= entry.summary["added"]
    others = study.imports.filter(undone_at=None).exclude(id=entry.id).values_list("summary", flat=True)
    gone = set(entry.summary.get("fields", ())).difference(*(other.get("fields", ()) for other in others))
    study.field_names = [name for name in study.field_names if name not in gone]
    study.save(update_fields=["last_post_id", "post_count", "field_names"])
    entry.undone_at = timezone.now()
    entry.save(update_fields=["undone_at"])
    removed = counted(entry.summary["added"], "post")
    log_action(study, job.created_by, f"Undid the import of “{entry.name}”, removing {removed}")


def check_undoable(entry: Import) -> None:
    if obstacle := obstacle_to_undo(entry):
        raise Conflict(obstacle)


def obstacle_to_undo(entry: Import) -> str:
    if entry.undone_at:
        return "This import is already undone."
    if entry.study.releases.filter(last_post_id__gt=entry.after_post_id).exists():
        # A deletion request could no longer find its posts in that release.
        return "This import cannot be undone, because a release has been made of its posts."
    own = Q(post__gt=entry.after_post_id, post__lte=entry.last_post_id)
    labels = Label.objects.filter(study=entry.study_id, id__gt=entry.last_label_id).exclude(value=Choice.SKIP)
    decisions = Decision.objects.filter(study=entry.study_id, id__gt=entry.last_decision_id)
    touched = earlier_posts_touched(entry)

    def reach_its_posts(rows: QuerySet[Any]) -> bool:
        if rows.filter(own).exists():
            return True
        return bool(touched) and not touched.isdisjoint(rows.values_list("post", flat=True))

    if (
        reach_its_posts(labels.exclude(rater__user=None))
        or reach_its_posts(decisions.exclude(reviewer__user=None))
        or Comment.objects.filter(own, post__study=entry.study_id).exists()
    ):
        return "This import cannot be undone, because people have labelled or reviewed its posts since."
    later = Import.objects.filter(study=entry.study_id, id__gt=entry.id, undone_at=None)
    labelled_later = (post_id for ids in later.values_list("labelled_posts", flat=True) for post_id in ids)
    if (
        labels.filter(own).exists()
        or decisions.filter(own).exists()
        or any(entry.after_post_id < post_id <= entry.last_post_id for post_id in labelled_later)
    ):
        return "A later import added labels to these posts. Undo that one first."
    if posts_of(entry).filter(erased=True).count() > entry.erased_count:
        return "This import cannot be undone: one of its posts was erased, and must be remembered as erased."
    return ""


def posts_of(entry: Import) -> QuerySet[Post]:
    return posts_between(entry.study, entry.after_post_id, entry.last_post_id)


def added_to_earlier_posts(entry: Import) -> list[QuerySet[Any]]:
    earlier = Q(study=entry.study_id, post__lte=entry.after_post_id)
    labels = Q(id__gt=entry.after_label_id, id__lte=entry.last_label_id, rater__user=None)
    decisions = Q(id__gt=entry.after_decision_id, id__lte=entry.last_decision_id, reviewer__user=None)
    return [Label.objects.filter(earlier, labels), Decision.objects.filter(earlier, decisions)]


def earlier_posts_touched(entry: Import) -> set[int]:
    judged = (added.values_list("post", flat=True) for added in added_to_earlier_posts(entry))
    return set(entry.labelled_posts).union(*judged)
