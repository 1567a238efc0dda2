"""The parts of the guidelines that Xenoweb wrote. While they are unchanged, they can be translated."""

from pathlib import Path

from django.utils.translation import gettext, gettext_noop, override

from annotation.models import Verdict

ENGLISH = Path(__file__).with_name("starter_guidelines.md")
STARTER_GUIDELINES = ENGLISH.read_text(encoding="utf-8")
EXAMPLES_HEADING = gettext_noop("## Examples from our meetings")


def guidelines_in(text: str, language: str | None) -> str:
    translated = ENGLISH.with_suffix(f".{language}.md")
    if not translated.exists():
        return text
    text = text.replace(STARTER_GUIDELINES.strip(), translated.read_text(encoding="utf-8").strip())
    with override(language):
        for verdict in Verdict:
            text = text.replace(f"\n**{verdict.capitalize()}.**", f"\n**{verdict.label}.**")
        return text.replace(EXAMPLES_HEADING, gettext(EXAMPLES_HEADING))
