import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.errors import Refused
from annotation.importing.records import Notes
from tests.importing.helpers import read_content

ENGLISH = ["The café on our street hired two neighbours, “años” of experience each", "It’s late…"]
SPANISH = ["Mañana abre la panadería de la señora María", "¿Dónde está la estación? Aquí, después del río"]
RUSSIAN = ["Сегодня в нашем городе открылась новая библиотека", "Соседи приглашают всех на праздник"]
POLISH = ["Nasi sąsiedzi otworzyli małą księgarnię", "Każdy może przyjść na lekcję języka w środę"]
JAPANESE = ["今日は新しい図書館が開きました", "近所の人たちとお祭りに行きます"]
GREEK = ["Σήμερα άνοιξε η νέα βιβλιοθήκη της πόλης", "Οι γείτονες μας καλούν όλους στη γιορτή"]
PLAIN_START = ["Nothing but plain letters here"] * 20_000


def saved(texts, encoding):
    return "".join(f'"{text}"\r\n' for text in ["text", *texts]).encode(encoding)


@pytest.fixture
def texts_in(tmp_path):
    return lambda content, **options: [record.text for record in read_content(tmp_path, content, **options)]


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        (ENGLISH, "cp1252"),
        (["The café opened"], "cp1252"),
        (SPANISH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "cp932"),
        (GREEK, "cp1253"),
        (ENGLISH, "utf-16-le"),
        (["Plain letters"], "utf-16-be"),
        (RUSSIAN, "utf-16"),
        (["😀🎉" * 40], "utf-8"),
        (["It was garbled before: â€™"], "utf-8"),
        (["<meta charset=windows-1252> é"], "utf-8"),
        (["é" * 50_000], "utf-8"),
        (PLAIN_START + ENGLISH, "utf-8"),
        (PLAIN_START + ENGLISH, "cp1252"),
        (SPANISH, "mac_roman"),
        (SPANISH, "cp850"),
        (POLISH, "cp1250"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[-1][:12],
)
def test_the_character_set_is_recognised(texts_in, texts, encoding):
    assert texts_in(saved(texts, encoding)) == texts


def test_an_older_set_is_named_with_some_of_its_words_and_can_be_corrected(texts_in):
    notes, content = Notes(), saved(SPANISH, "cp1252")
    texts_in(content, notes=notes)
    assert "Western European (Windows), which gives: Mañana, panadería, señora" in notes.sentences()[0]
    assert texts_in(saved(PLAIN_START + RUSSIAN, "cp1251"), encoding="cp1251")[-2:] == RUSSIAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-32", "cp932"])
def test_a_long_file_is_recognised_whatever_its_length(texts_in, encoding):
    texts = ["a", *(JAPANESE if encoding == "cp932" else ["Hello there 😀😀😀😀"]) * 1000]
    assert texts_in(saved(texts, encoding)) == texts


def test_utf_8_that_ends_inside_a_letter_is_refused(texts_in):
    with pytest.raises(Refused, match="cut off"):
        texts_in("text\nCafé\nSeñ".encode()[:-1])


def test_a_post_that_starts_like_a_picture_is_text(texts_in):
    assert texts_in("text\nGIF89a is passé\n") == ["GIF89a is passé"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters='"'), min_size=1))
def test_utf_8_is_never_taken_for_another_set(texts_in, text):
    content = saved([text], "utf-8")
    assert texts_in(content) == texts_in(content, encoding="utf_8")
