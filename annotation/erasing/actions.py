from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotation.bulk import chunks, let_others_write
from annotation.erasing.echoes import echoes_of
from annotation.erasing.examples import erase_examples
from annotation.erasing.naming import source_ids_named
from annotation.erasing.signals import posts_erased
from annotation.errors import Refused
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
    StoredColumn,
    Study,
    Suggestion,
)
from annotation.posts.identity import repeat_key
from annotation.releases.actions import withdraw_texts
from annotation.words import counted

MAX_IDS = 100_000
POSTS_AT_ONCE = 200
UNKNOWN_IDS_SHOWN = 5


class Erased(NamedTuple):
    posts: int
    retweets: int
    # Other posts that had the text as their context, or in a field.
    quotes: int

    def in_words(self) -> str:
        sentence = f"Erased the text of {counted(self.posts, 'post')}"
        if self.retweets:
            sentence += f" and {counted(self.retweets, 'retweet')}"
        if self.quotes:
            sentence += f", also where it stood beside {counted(self.quotes, 'other post')}"
        return sentence


def erase_post(*, study: Study, by: Member | None, post: Post) -> Erased:
    return erase_posts(study, by, [post.id])


def start_erasing(*, study: Study, by: Member | None, source_ids: Iterable[str]) -> Job:
    """In the lane of imports and collections, so that none of them adds one of these posts meanwhile."""
    wanted = list(dict.fromkeys(filter(None, map(str.strip, source_ids))))
    if not 0 < len(wanted) <= MAX_IDS:
        raise Refused(f"Give between 1 and {MAX_IDS:,} ids, one on each line.")
    title = f"Erasing {counted(len(wanted), 'post')}"
    return queue.enqueue(study=study, kind="erase", title=title, by=by, lane=LANE, source_ids=wanted)


def erase_listed_posts(job: Job) -> dict[str, Any]:
    named = source_ids_named(job.study, job.params["source_ids"])
    post_ids: list[int] = []
    waiting = 0
    for chunk in chunks(list(set().union(*named.values())), POSTS_AT_ONCE):
        posts = Post.objects.filter(study=job.study, key__in=[repeat_key(source_id) for source_id in chunk])
        post_ids += posts.values_list("id", flat=True)
        collected = CollectedPost.objects.filter(run__collection__study=job.study, source_id__in=chunk)
        waiting += collected.exclude(source_id__in=posts.values("source_id")).update(text="", erased=True)
    erased = erase_posts(job.study, job.created_by, post_ids, partial(runner.report, job))

    summary = erased._replace(posts=erased.posts + waiting).in_words() + "."
    if before := len(post_ids) - erased.posts:
        summary += f" Erased before: {before:,}."
    unknown = [line for line, source_ids in named.items() if not source_ids]
    result = {
        "summary": summary,
        "erased": len(post_ids) + waiting,
        "retweets": erased.retweets,
        "unknown": unknown,
    }
    if unknown:
        shown = ", ".join(line[:100] for line in unknown[:UNKNOWN_IDS_SHOWN])
        more = len(unknown) - UNKNOWN_IDS_SHOWN
        result["warning"] = (
            f"Not found, and so not erased: {shown}{f' and {more:,} more' if more > 0 else ''}. "
            "A post may have come without its id: search for its words under Posts, and erase it there."
        )
    return result


def erase_posts(
    study: Study, by: Member | None, post_ids: list[int], report: Callable[[str], None] = lambda message: None
) -> Erased:
    """The named posts go last. If this is cut short, their texts are still there to find the rest by."""
    texts: dict[int, str] = {}
    for chunk in chunks(post_ids, POSTS_AT_ONCE):
        texts.update(Post.objects.filter(id__in=chunk, erased=False).values_list("id", "text"))
    report("Looking for retweets and replies")
    echoes = echoes_of(study, texts.values())
    retweet_ids = [post_id for post_id in echoes.retweet_ids if post_id not in texts]
    quoting = [post_id for post_id in echoes.quoting if post_id not in texts]
    for chunk in chunks(quoting, POSTS_AT_ONCE):
        with transaction.atomic():
            for post_id in chunk:
                Post.objects.filter(id=post_id, erased=False).update(**echoes.quoting[post_id])
            withdraw_texts(study, list(chunk))
        let_others_write()
    erase_examples(study, texts.values())
    for number, chunk in enumerate(chunks([*retweet_ids, *texts], POSTS_AT_ONCE)):
        with transaction.atomic():
            report(f"Erased {number * POSTS_AT_ONCE:,} of {len(retweet_ids) + len(texts):,}")
            erase_texts(study, chunk)
        let_others_write()
    erased = Erased(len(texts), len(retweet_ids), len(quoting))
    if texts:
        log_action(study, by, erased.in_words() + (f" (post {post_ids[0]})" if len(post_ids) == 1 else ""))
    return erased


def erase_texts(study: Study, post_ids: Collection[int]) -> None:
    """Erase these posts' text and whatever may quote it. Call it in a transaction."""
    locked = Post.objects.filter(id__in=post_ids, erased=False).order_by("id").select_for_update(no_key=True)
    posts = list(locked.only("source_id", "status"))
    if not posts:
        return
    ids = [post.id for post in posts]
    Post.objects.filter(id__in=ids).update(
        text="", folded_text=None, context="", fields={}, erased=True, revision=F("revision") + 1
    )
    Label.objects.filter(post__in=ids).update(note="", marks=[])
    Decision.objects.filter(post__in=ids).update(reason="")
    erase_free_text(Label.objects.filter(post__in=ids))
    erase_free_text(Decision.objects.filter(post__in=ids))
    erase_free_text(Post.objects.filter(Q(id__in=ids) | Q(same_as__in=ids)))
    StoredColumn.objects.filter(study=study).delete()
    Comment.objects.filter(post__in=ids).delete()
    Suggestion.objects.filter(post__in=ids).delete()
    pending = Assignment.objects.filter(post__in=ids, state=Assignment.State.PENDING)
    pending.update(state=Assignment.State.WITHDRAWN)
    source_ids = [post.source_id for post in posts]
    CollectedPost.objects.filter(run__collection__study=study, source_id__in=source_ids).delete()
    free_near_copies([post.id for post in posts if post.status == Status.UNLABELLED])
    withdraw_texts(study, ids)
    posts_erased.send(Post, study=study, post_ids=ids)


def erase_free_text(rows: QuerySet[Any]) -> None:
    """An answer in the rater's own words may quote the post. Chosen options stay."""
    for row_id, answers in rows.exclude(answers={}).values_list("id", "answers"):
        chosen = {question: answer for question, answer in answers.items() if not isinstance(answer, str)}
        if chosen != answers:
            rows.filter(id=row_id).update(answers=chosen)


def free_near_copies(original_ids: list[int]) -> None:
    """An erased post will never be labelled, so the first of its near-copies takes its place."""
    copies = Post.objects.filter(same_as__in=original_ids, erased=False)
    heirs = dict(copies.order_by("-id").values_list("same_as", "id"))
    for original_id, heir_id in heirs.items():
        Post.objects.filter(id=heir_id).update(same_as=None, status=Status.UNLABELLED)
        Post.objects.filter(same_as=original_id).update(same_as=heir_id)
