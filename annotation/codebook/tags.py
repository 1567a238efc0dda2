"""Template helpers for showing a codebook. Every template has them."""

from typing import Any

from django import template

from annotation.codebook.starter import shown
from annotation.codebook.stored import loaded
from annotation.models import Guidelines

register = template.Library()
register.filter(shown)


@register.inclusion_tag("codebook/questions.html")
def questions_of(guidelines: Guidelines) -> dict[str, Any]:
    """The questions of that version, with their definitions and examples."""
    return {"questions": loaded(guidelines.codebook).in_use}
