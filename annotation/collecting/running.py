"""The job that runs a collection: it fetches page after page, then adds the posts to the study."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NoReturn

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.collecting.actions import check_token
from annotation.collecting.budget import next_request
from annotation.collecting.mastodon_client import MastodonClient
from annotation.collecting.terms import Page, TryLater, cost_of
from annotation.collecting.x_client import XClient
from annotation.errors import Refused
from annotation.importing.records import Record
from annotation.importing.storing import store
from annotation.jobs import runner
from annotation.models import CollectedPost, Collection, CollectionRun, Import, Job, Search
from annotation.words import counted

# After each failure in a row, unless the service names a time. One more failure stops the job.
PAUSES = [timedelta(seconds=seconds) for seconds in (2, 10, 40)]
LONGEST_PAUSE = timedelta(minutes=16)
POSTS_AT_ONCE = 2000


def run_collection(job: Job) -> dict[str, Any]:
    run = CollectionRun.objects.select_related("collection").get(id=job.params["run"])
    try:
        fetch_pages(job, run)
    except Refused as refusal:
        added = add_waiting_posts(job, run)
        kept = f" The {counted(added, 'new post')} fetched so far went into the study." if added else ""
        raise Refused(f"{refusal}{kept}") from None
    add_waiting_posts(job, run)
    CollectionRun.objects.filter(id=run.id).update(closed=True)
    return summarise(run)


def fetch_pages(job: Job, run: CollectionRun) -> None:
    collection = run.collection
    # A restored site has the job, but not the token.
    check_token(collection)
    client = XClient(collection) if collection.source == Collection.Source.X else MastodonClient(collection)
    searches = list(run.searches.all())
    while request := next_request(collection, searches, run.unanswered):
        search, size = request
        fetched = sum(search.fetched for search in searches)
        # Counted before asking, so that even a page that is lost in a crash stays within the cap.
        reserved = size if cost_of(collection, size) else 0
        with transaction.atomic():
            runner.report(
                job, f"Fetched {fetched:,} of at most {collection.cap:,} posts", fetched / collection.cap
            )
            count_unanswered(run, reserved)
        try:
            page = client.fetch(search, size)
        except TryLater as trouble:
            if not trouble.maybe_charged:
                count_unanswered(run, -reserved)
            wait_or_stop(job, run, trouble)
        except Refused:
            count_unanswered(run, -reserved)
            raise
        with transaction.atomic():
            save_page(run, search, page, size)
            count_unanswered(run, -reserved)


def count_unanswered(run: CollectionRun, posts: int) -> None:
    CollectionRun.objects.filter(id=run.id).update(unanswered=F("unanswered") + posts)


def wait_or_stop(job: Job, run: CollectionRun, trouble: TryLater) -> NoReturn:
    if run.failures >= len(PAUSES):
        raise Refused(f"{trouble} That happened {run.failures + 1} times in a row. Continue later.")
    now = timezone.now()
    until = now + PAUSES[run.failures]
    if trouble.at:
        until = min(max(trouble.at + timedelta(seconds=1), until), now + LONGEST_PAUSE)
    run.failures += 1
    run.save(update_fields=["failures"])
    message = f"{trouble} Going on by itself at {timezone.localtime(until):%H:%M:%S %Z}."
    runner.postpone(job, until=until, message=message)


def save_page(run: CollectionRun, search: Search, page: Page, size: int) -> None:
    """Saved even if the job has been cancelled meanwhile, because the page is paid for."""
    records = page.records[:size]
    CollectedPost.objects.bulk_create(
        CollectedPost(
            run=run,
            source_id=str(record.source_id),
            text=record.text,
            language=record.language,
            posted_at=record.posted_at,
        )
        for record in records
        if in_language(record, run.collection.language)
    )
    if records and not search.newest_id:
        search.newest_id, search.newest_at = page.newest_id, records[0].posted_at or timezone.now()
    search.exhausted = page.cursor in ("", search.cursor)
    search.cursor = page.cursor
    search.fetched = F("fetched") + len(records)
    search.save()
    search.refresh_from_db(fields=["fetched"])
    run.failures = 0
    run.save(update_fields=["failures"])


def in_language(record: Record, language: str) -> bool:
    """Mastodon cannot be asked for a language. A post that names none may be in any, and is kept."""
    return not (language and record.language) or record.language.split("-")[0].lower() == language


def add_waiting_posts(job: Job, run: CollectionRun) -> int:
    """Also adds what earlier runs fetched before they were cancelled."""
    collection = run.collection
    waiting = CollectedPost.objects.filter(run__collection=collection)
    if not waiting.exists():
        return 0
    store(job, records_of(collection), name=collection.name)
    # A job that was killed just after storing has stored twice, the second time adding nothing.
    added = sum(entry.summary["added"] for entry in Import.objects.filter(job=job))
    with transaction.atomic():
        runner.report(job, "Finishing")
        waiting.delete()
        run.added += added
        run.save(update_fields=["added"])
    return added


def records_of(collection: Collection) -> Iterator[Record]:
    waiting = CollectedPost.objects.filter(run__collection=collection).order_by("id")
    fields = ("source_id", "text", "language", "posted_at", "erased")
    after = 0
    while rows := list(waiting.filter(id__gt=after).values("id", *fields)[:POSTS_AT_ONCE]):
        for row in rows:
            after = row.pop("id")
            yield Record(platform=collection.source, **row)


def summarise(run: CollectionRun) -> dict[str, Any]:
    collection = run.collection
    fetched = sum(run.searches.values_list("fetched", flat=True))
    cost = cost_of(collection, fetched + run.unanswered)
    sentences = [f"Fetched {counted(fetched, 'post')} and added {run.added:,} to the study."]
    if run.added < fetched:
        sentences.append("The others were repeats, had no text or were in another language.")
    if run.unanswered:
        sentences.append(f"Answers for up to {run.unanswered:,} more were lost, and count against the cap.")
    if cost:
        sentences.append(f"That cost at most ${cost:,}.")
    if not fetched and collection.source == Collection.Source.MASTODON:
        sentences.append("Either nothing is new, or this server shows hashtags only to its own members.")
    return {"summary": " ".join(sentences), "fetched": fetched, "added": run.added, "cost": str(cost)}
