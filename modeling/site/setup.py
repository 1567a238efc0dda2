"""Changing how the study's next model is trained."""

from typing import Any

from django.db import transaction

from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Member
from annotation.studies.actions import lock_study
from modeling.recipes.settings import MAX_ADDED_PHRASES, MAX_THEME_EXAMPLES, MIN_THEME_EXAMPLES
from modeling.recipes.vocabulary import family_in
from modeling.site.models import Setup, VersionPattern
from modeling.site.option_themes import FEWEST_POSTS, chosen_themes, posts_by_theme

MAX_THEMES = 20
MAX_THEME_NAME_LENGTH = 60
MAX_SENTENCES = MAX_THEME_EXAMPLES // MAX_THEMES
MAX_SENTENCE_LENGTH = 500
MAX_PHRASES = {"added_phrases": MAX_ADDED_PHRASES, "banned_phrases": 1000}
MAX_PHRASE_LENGTH = 100


def locked_setup(by: Member) -> Setup:
    return Setup.objects.of(lock_study(by.study))


@transaction.atomic
def change_setup(*, by: Member, **values: Any) -> Setup:
    """Set any of recipe, reader, retrain_after, counterexamples, added_phrases and banned_phrases."""
    setup = locked_setup(by)
    for name in MAX_PHRASES.keys() & values.keys():
        phrases = [phrase.lower() for phrase in values[name]]
        values[name] = tidy_lines(phrases, "phrase", MAX_PHRASES[name], MAX_PHRASE_LENGTH)
    for name, value in values.items():
        if getattr(setup, name) != value:
            setattr(setup, name, value)
            title = Setup._meta.get_field(name).verbose_name  # type: ignore[union-attr]
            log_action(by.study, by, f"Set the model’s “{title}” to {in_words(value)}")
    if both := set(setup.added_phrases) & set(setup.banned_phrases):
        raise Refused(f"“{min(both)}” is both added and banned. Take it off one of the lists.")
    setup.save()
    return setup


def in_words(value: Any) -> str:
    return (
        f"a list of {len(value)}"
        if isinstance(value, list)
        else str(value or ("automatic" if value == "" else "off"))
    )


def tidy_lines(lines: list[str], noun: str, most: int, longest: int) -> list[str]:
    """Without empty lines, repeats and spare spaces."""
    tidied = list(dict.fromkeys(" ".join(line.split()) for line in lines if line.strip()))
    if len(tidied) > most:
        raise Refused(f"That is {len(tidied):,} {noun}s. The most is {most:,}.")
    for line in tidied:
        if len(line) > longest:
            raise Refused(f"“{line[:40]}…” is too long. A {noun} has at most {longest} characters.")
        if not any(character.isalnum() for character in line):
            raise Refused(f"“{line}” has no words.")
    return tidied


def theme_name(typed: str) -> str:
    return " ".join(typed.lower().split())


@transaction.atomic
def save_theme(*, by: Member, name: str, sentences: list[str], replaces: str = "") -> Setup:
    """Add a theme. With `replaces`, it takes the place of the theme of that name."""
    setup = locked_setup(by)
    name, replaces = theme_name(name), theme_name(replaces)
    setup.themes.pop(replaces, None)
    if name in setup.themes:
        raise Refused(f"There is already a theme called “{name}”. Edit that one, or choose another name.")
    sentences = tidy_lines(sentences, "sentence", MAX_SENTENCES, MAX_SENTENCE_LENGTH)
    if len(sentences) < MIN_THEME_EXAMPLES:
        raise Refused(f"A theme needs at least {MIN_THEME_EXAMPLES} different example sentences.")
    setup.themes[name] = sentences
    if len(setup.themes) > MAX_THEMES:
        raise Refused(f"A study has at most {MAX_THEMES} themes of its own. Remove one first.")
    setup.save()
    renamed = f", which was “{replaces}”" if replaces not in ("", name) else ""
    log_action(by.study, by, f"Saved the theme “{name}”{renamed}")
    return setup


@transaction.atomic
def remove_theme(*, by: Member, name: str) -> Setup:
    setup = locked_setup(by)
    name = theme_name(name)
    if setup.themes.pop(name, None):
        setup.save()
        log_action(by.study, by, f"Removed the theme “{name}”")
    return setup


def set_option_theme(*, by: Member, question: str, option: str, used: bool) -> Setup:
    """Have the next model learn one of the codebook's options as a theme, or stop."""
    # Counted before the lock is taken, since labellers would wait for it.
    posts = posts_by_theme(by.study)
    asked = codebook_of(by.study).question_named(question)
    theme = next(
        (t for t in posts if t.question == asked and t.option == t.question.option_named(option)), None
    )
    if theme is None:
        raise Refused(f"The codebook has no question “{question}” with an option “{option}” in use.")
    if used and posts[theme] < FEWEST_POSTS:
        raise Refused(f"A theme needs {FEWEST_POSTS} settled posts, and “{theme.name}” has {posts[theme]}.")
    with transaction.atomic():
        setup = locked_setup(by)
        others = [other.ids for other in chosen_themes(setup) if other != theme]
        if used and len(others) >= MAX_THEMES:
            raise Refused(f"At most {MAX_THEMES} options can be themes. Stop using one first.")
        if used != (theme.ids in setup.option_themes):
            log_action(by.study, by, f"{'Started' if used else 'Stopped'} using “{theme.name}” as a theme")
        setup.option_themes = [*others, theme.ids] if used else others
        setup.save()
    return setup


@transaction.atomic
def ban_pattern(*, by: Member, key: str) -> Setup:
    setup = locked_setup(by)
    pattern = VersionPattern.objects.filter(version__study=by.study, key=key).first()
    if pattern is None:
        raise Refused("None of this study's models has that pattern.")
    if key not in setup.banned_patterns:
        setup.banned_patterns[key] = pattern.sentence
        setup.save()
        log_action(by.study, by, f"Banned the pattern: {pattern.sentence}")
    return setup


@transaction.atomic
def unban_pattern(*, by: Member, key: str) -> Setup:
    setup = locked_setup(by)
    for banned in [banned for banned in setup.banned_patterns if family_in(banned) == family_in(key)]:
        log_action(by.study, by, f"Lifted the ban on the pattern: {setup.banned_patterns.pop(banned)}")
    setup.save()
    return setup
