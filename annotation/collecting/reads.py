from datetime import timedelta

from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from annotation.collecting.terms import TERMS
from annotation.models import Collection, CollectionRun, Search, Study

# X forgets posts after seven days, and by then a weekly collection is due to begin anew.
RESUMABLE_FOR = timedelta(days=6)


def unfinished_run(collection: Collection) -> CollectionRun | None:
    return collection.runs.filter(closed=False, started_at__gt=timezone.now() - RESUMABLE_FOR).first()


def cut_short_searches(collection: Collection) -> list[Search]:
    """Those that had more to give, in runs that stopped below today's cap."""
    unread = (
        Search.objects.filter(run__collection=collection, exhausted=False)
        .exclude(cursor="")
        .exclude(newest_id="")
    )
    room = collection.cap - TERMS[collection.source].smallest_page
    runs = collection.runs.alias(used=Sum("searches__fetched") + F("unanswered")).filter(used__lte=room)
    if collection.source == Collection.Source.X:
        runs = runs.filter(started_at__gt=timezone.now() - RESUMABLE_FOR)
    # Neutral searches stop at their share, whatever the cap.
    return list(unread.filter(run__in=runs).filter(run__in=unread.filter(neutral=False).values("run")))


def posts_left(collection: Collection) -> int:
    """The most that starting the collection now can fetch."""
    run = unfinished_run(collection)
    if run is None:
        return collection.cap
    return collection.cap - run.unanswered - sum(run.searches.values_list("fetched", flat=True))


def runs_of(collection: Collection) -> QuerySet[CollectionRun]:
    return collection.runs.select_related("job").annotate(fetched=Sum("searches__fetched")).order_by("-id")


def collections_of(study: Study) -> QuerySet[Collection]:
    latest_state = CollectionRun.objects.filter(collection=OuterRef("id")).values("job__state")[:1]
    totals = {"added": Sum("runs__added", default=0), "job_state": Subquery(latest_state)}
    return study.collections.annotate(**totals).order_by("id")
