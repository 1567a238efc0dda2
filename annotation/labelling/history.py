"""An expert's own labels, and what the reviewer made of them."""

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When
from django.utils.translation import gettext_lazy as _

from annotation.models import Choice, Decision, Label, Member, Verdict

OVERTURNED = "overturned"
FILTERS = {
    "": _("All"),
    **{choice.value: choice.label for choice in Choice if choice != Choice.UNDO},
    OVERTURNED: _("Overturned"),
}


def own_labels(expert: Member, show: str = "") -> QuerySet[Label]:
    """Newest first. Each has the reviewer's `decided` and `decided_why`, or None."""
    # A decision from before the label says nothing about it: the reviewer has yet to see that label.
    latest = Decision.objects.filter(post=OuterRef("post"), created_at__gte=OuterRef("created_at")).order_by(
        "-id"
    )

    def decision(field: str) -> Case:
        # A skipped post can still be labelled blind, and a gold post must not give itself away.
        answered = [*Verdict.values, Choice.UNSURE]
        return Case(When(gold=False, value__in=answered, then=Subquery(latest.values(field)[:1])))

    labels = (
        Label.objects.current(expert.study)
        .filter(rater=expert)
        .exclude(value=Choice.UNDO)
        .annotate(decided=decision("value"), decided_why=decision("reason"))
        .select_related("post")
        .order_by("-created_at", "-id")
    )
    if show == OVERTURNED:
        return labels.filter(value__in=Verdict.values, decided__isnull=False).exclude(decided=F("value"))
    return labels.filter(value=show) if show else labels
