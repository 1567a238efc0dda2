from django import template
from django.utils.translation import gettext

from annotation.review.actions import USUAL_REASONS

register = template.Library()


@register.filter
def reason_shown(reason: str) -> str:
    """A usual reason in the reader's language. A reviewer's own words stay as they are."""
    return gettext(reason) if reason in USUAL_REASONS else reason
