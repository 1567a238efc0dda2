"""Template helpers for showing a codebook. Every template has them."""

from typing import Any

from django import template
from django.utils.translation import get_language

from annotation.codebook.book import Answers, Codebook
from annotation.codebook.starter import shown
from annotation.codebook.stored import loaded
from annotation.models import Guidelines
from annotation.studies.starter import guidelines_in

register = template.Library()
register.filter(shown)


@register.filter
def starter_translated(text: str) -> str:
    return guidelines_in(text, get_language())


@register.inclusion_tag("codebook/questions.html")
def questions_of(guidelines: Guidelines) -> dict[str, Any]:
    """The questions of that version, with their definitions and examples."""
    return {"questions": loaded(guidelines.codebook).in_use}


@register.inclusion_tag("codebook/changes.html")
def changed_questions(earlier: Guidelines, guidelines: Guidelines) -> dict[str, Any]:
    """Only those that differ, so that one new question is not lost among the known ones."""
    before, after = (loaded(version.codebook).in_use for version in (earlier, guidelines))
    return {
        "questions": [asked for asked in after if asked not in before],
        "dropped": [asked for asked in before if asked.id not in {one.id for one in after}],
    }


@register.inclusion_tag("codebook/asking.html")
def asking(guidelines: Guidelines) -> dict[str, Any]:
    """The questions as `questions.js` asks them. All of a question's keys have the same number of digits."""
    questions = loaded(guidelines.codebook).in_use
    first_keys = [
        1 if len(asked.offered) <= 9 else 10 if len(asked.offered) <= 90 else 100 for asked in questions
    ]
    return {
        "questions": [
            (asked, list(enumerate(asked.offered, first)))
            for asked, first in zip(questions, first_keys, strict=True)
        ]
    }


def answers_in_words(codebook: Codebook, answers: Answers) -> list[tuple[str, list[str]]]:
    """Each question's text, with the options chosen or the free text."""
    return [
        (
            question.text,
            [answer] if isinstance(answer, str) else [option.name for option in question.chosen(answer)],
        )
        for question in codebook.questions
        if (answer := answers.get(question.key)) is not None
    ]
