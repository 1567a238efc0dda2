"""Template helpers of the design system. Every template has them."""

from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from markdown_it import MarkdownIt

from annotation.jobs.progress import describe, lacks_worker
from annotation.models import Choice, Job, Label, Status
from annotation.templatetags.menu import menu_of

register = template.Library()
register.simple_tag(static, name="static")
register.simple_tag(menu_of)

BADGE_WORDS = dict(Choice.choices + Status.choices)


@register.simple_tag
def command(name: str) -> str:
    """As it is typed where this site runs."""
    return f"{settings.COMMAND} {name}"


@register.filter
def badge(value: str) -> SafeString:
    """A label or a status, told by word and shape as well as by colour."""
    return (
        format_html('<span class="badge {}">{}</span>', value, BADGE_WORDS[value]) if value else mark_safe("")
    )


@register.filter
def percent(share: float | None) -> str:
    """Never rounds a share to 0% or 100% unless it is that."""
    if share is None:
        return "–"
    if 0 < share < 0.001:
        return gettext("under %(share)s") % {"share": "0.1%"}
    if 0.995 <= share < 1:
        return gettext("over %(share)s") % {"share": "99%"}
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


@register.filter
def signed(points: Decimal) -> str:
    return f"{points:+f}".replace("-", "−")


@register.filter
def markdown(text: str) -> SafeString:
    # This preset escapes HTML and drops unsafe links.
    return mark_safe(MarkdownIt("js-default").render(text))


@register.inclusion_tag("jobs/job.html", takes_context=True)
def job_box(context: Any, job: Job | None) -> dict[str, Any]:
    """A job's progress, error or summary. The page reloads when the job ends."""
    if job is None:
        return {}
    return {
        "job": job,
        "progress": describe(job),
        "no_worker": lacks_worker(job),
        "csrf_token": context["csrf_token"],
    }


@register.filter
def marked_words(label: Label, text: str) -> list[str]:
    """The words that an expert marked, with neighbours joined into phrases."""
    phrases: list[list[int]] = []
    for start, end in sorted(label.marks):
        if phrases and not text[phrases[-1][1] : start].strip():
            phrases[-1][1] = end
        else:
            phrases.append([start, end])
    return [text[start:end] for start, end in phrases]
