import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.posts.identity import fingerprint, repeat_key, single_spaced, split_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("No, more immigrants!", "No more immigrants!"),
        ("(((they))) run it", "they run it"),
        ("They are here :)", "They are here :("),
        ("#welcome refugees", "welcome refugees"),
        ("the rapist", "therapist"),
        ("write to a@example.org", "write to a@other.org"),
        ("https://example.org/1", "https://example.org/2"),
    ],
)
def test_these_are_different_posts(one, other):
    assert fingerprint(one) != fingerprint(other)


@pytest.mark.parametrize(
    "copy",
    [
        "RT @user: Shut the door!",
        "@one @two@social.example SHUT  the\ndoor! ",
        "Shut the door! https://example.org/1",
    ],
)
def test_these_are_near_copies(copy):
    assert fingerprint(copy) == fingerprint("Shut the door!")


def test_one_reply_under_two_parents_is_two_posts():
    assert fingerprint("So true", "Welcome them") != fingerprint("So true", "Ban them")
    assert repeat_key(None, "So true", "Welcome them") != repeat_key(None, "So true", "Ban them")
    assert fingerprint("So true", "RT @user: Ban them") == fingerprint("so true", "Ban them")


@given(
    st.lists(
        st.sampled_from(["No", ",", "more", "!", ":)", "ÁÑ", "@user", "https://example.org"]), min_size=1
    )
)
def test_near_copies_share_a_split(words):
    text = " ".join(["Well", *words])
    copy = f"RT @other: {text.lower()}  https://example.org/2"
    assert (fingerprint(copy), split_key(copy)) == (fingerprint(text), split_key(text))


def test_the_split_is_that_of_the_first_release():
    assert split_key("No, more immigrants!") == split_key("No more immigrants!") == 8607919046458094387
    assert split_key('rt @a: ¿Qué? "x" a@b.org') == -885590981548954794


@given(st.text(st.sampled_from("a  \t\n\x1c\xa0\u2003\u200dé") | st.characters()))
def test_any_run_of_spaces_becomes_one(text):
    assert single_spaced(text) == " ".join(text.split())
