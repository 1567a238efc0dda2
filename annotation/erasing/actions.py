import re
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.bulk import let_others_write
from annotation.erasing.signals import posts_erased
from annotation.errors import Refused
from annotation.importing.records import Record
from annotation.importing.storing import LANE
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import (
    Assignment,
    CollectedPost,
    Comment,
    Decision,
    Job,
    Label,
    Member,
    Post,
    Status,
    Study,
    Suggestion,
)
from annotation.releases.actions import withdraw_texts
from annotation.words import counted

MAX_IDS = 100_000
POSTS_AT_ONCE = 200
UNKNOWN_IDS_SHOWN = 5
X_LINK = re.compile(r"https://(?:www\.|mobile\.)?(?:x|twitter)\.com/[\w/]+/status/(\d+)\S*")


@transaction.atomic
def erase_post(*, study: Study, by: Member | None, post: Post) -> None:
    if erase_texts(study, [post.id]):
        log_action(study, by, f"Erased the text of post {post.id}")


def start_erasing(*, study: Study, by: Member | None, source_ids: Iterable[str]) -> Job:
    """In the lane of imports and collections, so that none of them adds one of these posts meanwhile."""
    wanted = list(dict.fromkeys(filter(None, map(str.strip, source_ids))))
    if not 0 < len(wanted) <= MAX_IDS:
        raise Refused(f"Give between 1 and {MAX_IDS:,} ids, one on each line.")
    title = f"Erasing {counted(len(wanted), 'post')}"
    return queue.enqueue(study=study, kind="erase", title=title, by=by, lane=LANE, source_ids=wanted)


def erase_listed_posts(job: Job) -> dict[str, Any]:
    wanted = job.params["source_ids"]
    unknown = []
    for start in range(0, len(wanted), POSTS_AT_ONCE):
        with transaction.atomic():
            runner.report(job, f"Erased {start:,} of {len(wanted):,}", start / len(wanted))
            unknown += erase_by_source_id(job.study, wanted[start : start + POSTS_AT_ONCE])
        let_others_write()

    erased = len(wanted) - len(unknown)
    summary = f"Erased the text of {counted(erased, 'post')}."
    log_action(job.study, job.created_by, summary.rstrip("."))
    if unknown:
        shown = ", ".join(source_id[:100] for source_id in unknown[:UNKNOWN_IDS_SHOWN])
        more = len(unknown) - UNKNOWN_IDS_SHOWN
        summary += f" Not in this study: {shown}{f' and {more:,} more' if more > 0 else ''}."
    return {"summary": summary, "erased": erased, "unknown": unknown}


def erase_by_source_id(study: Study, lines: list[str]) -> list[str]:
    """Returns the lines that name no post. A link to a post on X stands for its id too."""
    meanings = {line: {line, X_LINK.sub(r"\1", line)} for line in lines}
    source_ids = set().union(*meanings.values())
    keys = [Record(source_id=source_id, text="").key for source_id in source_ids]
    posts = dict(Post.objects.filter(study=study, key__in=keys).values_list("id", "source_id"))
    waiting = CollectedPost.objects.filter(run__collection__study=study, source_id__in=source_ids)
    found = {*posts.values(), *waiting.values_list("source_id", flat=True)}
    waiting.update(text="", erased=True)
    erase_texts(study, posts)
    return [line for line in lines if not meanings[line] & found]


def erase_texts(study: Study, post_ids: Collection[int]) -> int:
    """Erase these posts' text and whatever may quote it. Call it in a transaction."""
    locked = Post.objects.filter(id__in=post_ids, erased=False).order_by("id").select_for_update(no_key=True)
    posts = list(locked.only("source_id", "status"))
    if not posts:
        return 0
    ids = [post.id for post in posts]
    Post.objects.filter(id__in=ids).update(text="", folded_text=None, erased=True, revision=F("revision") + 1)
    Label.objects.filter(post__in=ids).update(note="", marks=[])
    Decision.objects.filter(post__in=ids).update(reason="")
    Comment.objects.filter(post__in=ids).delete()
    Suggestion.objects.filter(post__in=ids).delete()
    pending = Assignment.objects.filter(post__in=ids, state=Assignment.State.PENDING)
    pending.update(state=Assignment.State.WITHDRAWN)
    source_ids = [post.source_id for post in posts]
    CollectedPost.objects.filter(run__collection__study=study, source_id__in=source_ids).delete()
    free_near_copies([post.id for post in posts if post.status == Status.UNLABELLED])
    withdraw_texts(study, ids)
    posts_erased.send(Post, study=study, post_ids=ids)
    return len(ids)


def free_near_copies(original_ids: list[int]) -> None:
    """An erased post will never be labelled, so the first of its near-copies takes its place."""
    copies = Post.objects.filter(same_as__in=original_ids, erased=False)
    heirs = dict(copies.order_by("-id").values_list("same_as", "id"))
    for original_id, heir_id in heirs.items():
        Post.objects.filter(id=heir_id).update(same_as=None, status=Status.UNLABELLED)
        Post.objects.filter(same_as=original_id).update(same_as=heir_id)
