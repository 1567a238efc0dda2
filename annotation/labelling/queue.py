"""What an expert labels next. Only a post that was dealt for one question carries a label."""

from typing import Any

from django.utils import timezone

from annotation.batches.progress import batches_with_progress
from annotation.models import Choice, Member
from annotation.sql import run_sql

# Enough to carry on for some minutes without a network.
FETCHED_AHEAD = 60
QUEUED_POST = ("id", "text", "context", "batch", "assisted", "question", "label")


def next_posts(expert: Member, count: int) -> list[dict[str, Any]]:
    allowance = left_today(expert)
    rows = run_sql(
        """
        SELECT post.id, post.text, post.context, batch.number, batch.assisted, assignment.question,
            CASE WHEN assignment.question > 0 THEN post.label ELSE '' END
        FROM annotation_assignment AS assignment
        JOIN annotation_post AS post ON post.id = assignment.post_id
        JOIN annotation_batch AS batch ON batch.id = assignment.batch_id
        WHERE assignment.expert_id = %s AND assignment.state = 'pending'
        ORDER BY assignment.id LIMIT %s
        """,
        expert.id,
        count if allowance is None else min(count, allowance),
    )
    return [dict(zip(QUEUED_POST, row, strict=True)) for row in rows]


def left_today(expert: Member) -> int | None:
    """The daily cap limits what is handed out. It never refuses a label that was already made."""
    if expert.study.daily_cap is None:
        return None
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    today = expert.labels.filter(created_at__gte=midnight).exclude(value=Choice.UNDO)
    return max(expert.study.daily_cap - today.values("post").distinct().count(), 0)


def work_of(expert: Member, count: int) -> dict[str, Any]:
    """The next posts, and where the expert stands."""
    batches = batches_with_progress(expert.study).filter(expert=expert)
    return {
        "posts": next_posts(expert, count),
        "batches": list(batches.values("number", "due", "pending", "labelled", "skipped")),
        "left_today": left_today(expert),
        "guidelines_version": expert.study.guidelines_version,
    }
