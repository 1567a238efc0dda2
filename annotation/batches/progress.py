from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.batches.choosing import handed_out
from annotation.models import Assignment, Study


def batches_with_progress(study: Study) -> QuerySet[Any]:
    """Each has `pending`, `labelled` and `skipped` counts. Those that were wholly taken back are left out."""

    def count(state: str) -> Coalesce:
        rows = Assignment.objects.filter(batch=OuterRef("id"), state=state).values("batch")
        return Coalesce(Subquery(rows.annotate(count=Count("*")).values("count")), 0)

    return (
        study.batches.filter(Exists(handed_out().filter(batch=OuterRef("id"))))
        .select_related("expert")
        .annotate(**{state: count(state) for state in ("pending", "labelled", "skipped")})
    )
