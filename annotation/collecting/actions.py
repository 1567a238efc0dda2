import re
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.collecting.queries import STARTER_KEYWORDS, queries_of, separated
from annotation.collecting.reads import cut_short_searches, unfinished_run
from annotation.collecting.servers import clean_server
from annotation.collecting.terms import TERMS
from annotation.errors import Conflict, Refused
from annotation.importing.storing import LANE
from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import CollectedPost, Collection, CollectionRun, Job, Member, Search, Study
from annotation.studies.actions import lock_study

MAX_CAP = 100_000
MAX_KEYWORDS = 200
MAX_KEYWORD_LENGTH = 100
MAX_NEUTRAL_PERCENT = 90
WEEK = timedelta(days=7)
# A run cannot go on once any of these has changed.
SEARCH_FIELDS = (
    "server",
    "topical_keywords",
    "neutral_keywords",
    "neutral_percent",
    "language",
    "country",
    "cap",
)


def like_the_paper(study: Study, source: str) -> Collection:
    """An unsaved collection to start from."""
    return Collection(
        study=study,
        source=source,
        **STARTER_KEYWORDS["en"],
        language="en",
        country="US" if source == Collection.Source.X else "",
    )


@transaction.atomic
def save_collection(*, collection: Collection, by: Member | None, **values: Any) -> Collection:
    """Create or change a collection. An empty token leaves the stored one as it is."""
    study = lock_study(collection.study)
    if not collection._state.adding:
        collection.refresh_from_db()
    if values.get("source", collection.source) != collection.source:
        raise Refused("A collection's source cannot change. Make a new collection.")
    before = {name: getattr(collection, name) for name in SEARCH_FIELDS}
    for name, value in values.items():
        if value or name != "token":
            setattr(collection, name, value)
    clean_keywords(collection)
    clean_source(collection)
    clean_limits(collection)
    follow_language(collection, before["language"])
    if study.collections.filter(name=collection.name).exclude(id=collection.id).exists():
        raise Conflict(f"There is already a collection called “{collection.name}”.")
    if not collection.weekly:
        collection.next_run_at = None
    collection.save()
    if any(getattr(collection, name) != value for name, value in before.items()):
        check_not_running(collection)
        collection.runs.update(closed=True)
    if collection.server and any(
        getattr(collection, name) != before[name] for name in ("server", "language")
    ):
        # A position is one server's own number, and Mastodon's posts in other languages were passed over.
        Search.objects.filter(run__collection=collection).update(newest_id="", cursor="")
    log_action(study, by, f"Saved the collection “{collection.name}”, with a cap of {collection.cap:,} posts")
    return collection


def clean_keywords(collection: Collection) -> None:
    for field in ("topical_keywords", "neutral_keywords"):
        keywords = separated(getattr(collection, field))
        if len(keywords) > MAX_KEYWORDS or any(len(keyword) > MAX_KEYWORD_LENGTH for keyword in keywords):
            raise Refused(
                f"A list takes {MAX_KEYWORDS} keywords of up to {MAX_KEYWORD_LENGTH} characters each."
            )
        setattr(collection, field, keywords)
    if not collection.topical_keywords:
        raise Refused("Give at least one topical keyword.")
    queries_of(collection)


def follow_language(collection: Collection, earlier_language: str) -> None:
    """A list that is still the one offered for another language becomes the one for this language."""
    for field, keywords in STARTER_KEYWORDS.get(collection.language, {}).items():
        offered = [lists[field] for lists in STARTER_KEYWORDS.values()]
        if collection.language != earlier_language and getattr(collection, field) in offered:
            setattr(collection, field, keywords)


def clean_source(collection: Collection) -> None:
    collection.token = collection.token.strip().removeprefix("Bearer ")
    if collection.source == Collection.Source.MASTODON:
        if collection.country or collection.token:
            raise Refused("A Mastodon collection takes no country and no token.")
        collection.server = clean_server(collection.server)
    elif collection.server:
        raise Refused("A collection from X takes no server.")
    elif not re.fullmatch(r"[!-~]{0,1000}", collection.token):
        raise Refused("That is not a bearer token. Copy it again, without spaces or line breaks.")


def clean_limits(collection: Collection) -> None:
    collection.name = collection.name.strip()
    collection.language = collection.language.lower()
    collection.country = collection.country.upper()
    smallest = TERMS[collection.source].smallest_page
    if not 0 < len(collection.name) <= 100:
        raise Refused("A collection's name needs 1 to 100 characters.")
    if not re.fullmatch("([a-z]{2,3})?", collection.language):
        raise Refused("Give the language as a short code, such as en or es.")
    if not re.fullmatch("([A-Z]{2})?", collection.country):
        raise Refused("Give the country as two letters, such as US or MX.")
    if not smallest <= collection.cap <= MAX_CAP:
        raise Refused(f"The cap has to be between {smallest} and {MAX_CAP:,} posts.")
    if not 0 <= collection.neutral_percent <= MAX_NEUTRAL_PERCENT:
        raise Refused(f"The neutral share has to be between 0 and {MAX_NEUTRAL_PERCENT} percent.")


@transaction.atomic
def delete_collection(*, collection: Collection, by: Member | None) -> None:
    """The posts that it added stay in the study."""
    study = lock_study(collection.study)
    check_not_running(collection)
    if CollectedPost.objects.filter(run__collection=collection).exists():
        raise Conflict("This collection has fetched posts that are not in the study yet. Continue it first.")
    log_action(study, by, f"Deleted the collection “{collection.name}”")
    collection.delete()


@transaction.atomic
def start_collection(*, collection: Collection, by: Member | None) -> Job:
    """Go on with a run that stopped, or begin a new one."""
    study = lock_study(collection.study)
    collection.refresh_from_db()
    check_not_running(collection)
    check_token(collection)
    run = unfinished_run(collection) or new_run(collection)
    title = f"Collecting “{collection.name}”"
    run.job = queue.enqueue(study=study, kind="collect", title=title, by=by, lane=LANE, run=run.id)
    run.failures = 0
    run.save(update_fields=["job", "failures"])
    if collection.weekly and not collection.next_run_at:
        Collection.objects.filter(id=collection.id).update(next_run_at=timezone.now() + WEEK)
    log_action(study, by, f"Started the collection “{collection.name}”")
    return run.job


def new_run(collection: Collection) -> CollectionRun:
    """It looks for what is new, and for the older posts that a lower cap left behind."""
    earlier = Search.objects.filter(run__collection=collection).exclude(newest_id="")
    newest = {search.query: (search.newest_id, search.newest_at) for search in earlier}
    cut_short = cut_short_searches(collection)
    run = collection.runs.create()
    for query, neutral in queries_of(collection):
        for old in (search for search in cut_short if search.query == query):
            position = {name: getattr(old, name) for name in ("since_id", "since_at", "cursor")}
            newest_id, newest_at = newest[query]
            run.searches.create(
                query=query, neutral=neutral, newest_id=newest_id, newest_at=newest_at, **position
            )
            Search.objects.filter(id=old.id).update(cursor="")
        since_id, since_at = newest.get(query, ("", None))
        run.searches.create(query=query, neutral=neutral, since_id=since_id, since_at=since_at)
    return run


def check_not_running(collection: Collection) -> None:
    if collection.runs.filter(job__state__in=Job.UNFINISHED).exists():
        raise Conflict(f"“{collection.name}” is running. Wait for it to end, or cancel it.")


def check_token(collection: Collection) -> None:
    if collection.source == Collection.Source.X and not collection.token:
        raise Refused("This collection has no token. Enter the bearer token from X's developer console.")


def start_due_collections() -> None:
    """Weeks that were missed while Xenoweb was off are not made up."""
    now = timezone.now()
    for collection in Collection.objects.filter(weekly=True, next_run_at__lte=now):
        due = collection.next_run_at or now
        following = due + WEEK * ((now - due) // WEEK + 1)
        with transaction.atomic():
            lock_study(collection.study)
            # Of several workers, only one moves the date.
            if Collection.objects.filter(id=collection.id, next_run_at=due).update(next_run_at=following):
                try:
                    start_collection(collection=collection, by=None)
                except Refused as refusal:
                    log_action(collection.study, None, f"Skipped a weekly run: {refusal}")
