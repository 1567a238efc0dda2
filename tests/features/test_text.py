import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.features.text import plain_text

PIECES = [
    "RT ",
    "@name",
    "#Tag",
    "http://example.org",
    "&amp;",
    "&#0;",
    "ppl",
    "LOUD",
    "é",
    "😀",
    "\n",
    " ",
    "!!",
]
posts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("post", "plain"),
    [
        ("RT @name: hello https://example.org/a?b=1 there", "hello there"),
        ("@name@example.org good morning", "good morning"),
        ("meet me@home", "meet me@home"),
        ("fish &amp; chips &amp;amp; peas", "fish & chips & peas"),
        ("ppl like u w/ luv", "people like you with love"),
        ("the U.S. and r/news and 55 BC", "the U.S. and r/news and 55 BC"),
        ("#SendThemBack #open_borders #1", "Send Them Back open borders #1"),
        ("#sendthemback #BUILDTHEWALL #chinavirus2020", "send them back build the wall china virus 2020"),
        ("#antifa #Islamophobia #therapist sendthemback", "antifa Islamophobia therapist sendthemback"),
        ("𝐛𝐨𝐥𝐝 im\u200bmigrants😀here", "bold immigrants here"),
        ("it’s itâ€™s it\x92s cafe\u0301", "it's it's it's café"),
        ("NEVER in the USA", "never in the USA"),
        ("go,home!!!!!!", "go, home!"),
        ("broken \ud83d half\x00way", "broken half way"),
    ],
)
def test_a_post_becomes_plain_text(post, plain):
    assert plain_text(post).text == plain


def test_hashtags_are_counted_but_not_numbers_entities_or_parts_of_links():
    plain = plain_text("#one#two #3 it&#39;s https://example.org/#part")
    assert (plain.hashtags, plain.has_link) == (2, True)
    assert not plain_text("no link here").has_link


@settings(derandomize=True, deadline=None, max_examples=300)
@given(posts)
def test_every_character_points_into_the_post_in_order(post):
    plain = plain_text(post)
    assert len(plain.starts) == len(plain.ends) == len(plain.text)
    assert plain.starts == sorted(plain.starts)
    assert all(0 <= start < end <= len(post) for start, end in zip(plain.starts, plain.ends, strict=True))


@settings(derandomize=True, deadline=None)
@given(posts, posts)
def test_an_ordinary_word_keeps_its_exact_place(before, after):
    post = f"{before} , harbour , {after}"
    plain = plain_text(post)
    start = plain.text.index("harbour")
    assert plain.original_span(start, start + 7) == (len(before) + 3, len(before) + 10)
