"""Every language has every marked string, and what the site reads is what the translator wrote."""

import gettext
import re
import shutil
import subprocess
import sys

import polib
import pytest
from django.conf import settings

from annotation.studies.starter import ENGLISH
from tests.support.servers import require

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
# Placeholders, HTML tags, and the capitals that stand for values in scripts.
KEPT = re.compile(r"%\(\w+\)[sd]|\{\w*\}|<[^>]+>|\b[A-Z]{3,}\b")

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def catalogue(language, root=settings.ASSETS, suffix="po"):
    return root / "xenoweb" / "locale" / language / "LC_MESSAGES" / f"django.{suffix}"


def strings_in(path):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in polib.pofile(path)}


def test_the_catalogue_lists_every_marked_string(language, tmp_path):
    require(shutil.which("xgettext"), "gettext")
    for folder in ("annotation", "modeling", "templates", "xenoweb"):
        left_out = shutil.ignore_patterns("weights", "__pycache__", "LC_MESSAGES")
        shutil.copytree(settings.ASSETS / folder, tmp_path / folder, ignore=left_out)
    extract = (
        "import django.conf, django.core.management as commands; django.conf.settings.configure(); "
        f"django.setup(); commands.call_command('makemessages', locale=['{language}'])"
    )
    (tmp_path / "xenoweb" / "locale").rename(tmp_path / "locale")
    subprocess.run([sys.executable, "-c", extract], cwd=tmp_path, check=True)
    marked = strings_in(tmp_path / "locale" / language / "LC_MESSAGES" / "django.po")
    assert marked == strings_in(catalogue(language)), "Run makemessages; see docs/languages.md."


def test_every_string_is_translated_and_keeps_its_placeholders(language):
    for entry in polib.pofile(catalogue(language)):
        assert entry.translated(), entry.msgid
        for translated in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(KEPT.findall(translated)) == set(KEPT.findall(entry.msgid)), entry.msgid


def test_the_compiled_catalogue_is_up_to_date(language, tmp_path):
    def read(path):
        with path.open("rb") as file:
            return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}

    polib.pofile(catalogue(language)).save_as_mofile(tmp_path / "fresh.mo")
    assert read(catalogue(language, suffix="mo")) == read(tmp_path / "fresh.mo"), "Run compilemessages."


def test_the_starter_guidelines_have_the_same_parts(language):
    def outline(path):
        return re.findall(r"^(?:#+|-) ", path.read_text(encoding="utf-8"), re.MULTILINE)

    assert outline(ENGLISH.with_suffix(f".{language}.md")) == outline(ENGLISH)
