"""The guidelines that a study starts with. While unchanged, they show in the reader's language."""

from pathlib import Path

ENGLISH = Path(__file__).with_name("starter_guidelines.md")
STARTER_GUIDELINES = ENGLISH.read_text(encoding="utf-8")


def guidelines_in(text: str, language: str) -> str:
    translated = ENGLISH.with_suffix(f".{language}.md")
    if text.strip() == STARTER_GUIDELINES.strip() and translated.exists():
        return translated.read_text(encoding="utf-8")
    return text
