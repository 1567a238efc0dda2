from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.batches.gold import choose_gold
from annotation.errors import Refused
from annotation.models import Suggestion, SuggestionPattern
from annotation.posts.explanation import explain, explanations_for, split_at
from tests.support.cast import add_label, add_opinions, add_posts, answer, client_of, hand_out, join

weights = st.floats(-5, 5)


def voter(number, contribution, family="", support=0.1):
    return SuggestionPattern(
        number=number, contribution=contribution, family=family, support_xenophobic=support, support_other=0
    )


@given(weights, st.lists(weights, max_size=15))
def test_the_printed_points_add_up_and_agree_with_the_verdict(base, contributions):
    exact = base + sum(contributions)
    patterns = [voter(n, value, family=str(n % 9)) for n, value in enumerate(contributions, 1)]
    shown = explain(
        "text", Suggestion(base=base, label="xenophobic" if exact > 0 else "non-xenophobic"), patterns
    )
    assert shown.base + shown.rest + sum(line.points for line in shown.lines) == shown.total
    assert float(shown.total) == pytest.approx(exact, abs=0.05)
    assert (shown.total > 0) == (exact > 0) or abs(exact) < 1e-6


def test_the_patterns_behind_the_rest_are_listed_strongest_first():
    patterns = [voter(n, n) for n in range(1, 6)]
    shown = explain("text", Suggestion(base=0, label="xenophobic"), patterns)
    assert ([line.points for line in shown.weaker], shown.rest) == ([2, 1], 3)


def test_degrees_of_one_pattern_make_one_line_that_names_the_strictest():
    angry, very_angry = voter(1, 0.75, "anger", support=0.5), voter(2, 0.5, "anger", support=0.1)
    shown = explain("text", Suggestion(base=0, label="xenophobic"), [angry, very_angry, voter(3, 1)])
    assert [(line.pattern.number, line.points) for line in shown.lines] == [(2, 1.25), (3, 1)]
    assert (shown.rest_count, len(shown.patterns)) == (0, 3)


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40), st.just("for"))))
def test_highlighting_never_changes_the_text(text, spans):
    assert "".join(segment.text for segment in split_at(text, spans)) == text


def test_similar_posts_are_for_reviewers_and_cannot_check_one_later(study, admin, expert, peer, reviewer):
    post, by_peer = add_posts(study, 2)
    [imported] = add_posts(study, 1, imported_label="xenophobic")
    add_label(peer, by_peer, "non-xenophobic")
    hand_out(admin, expert)
    answer(expert, post, "xenophobic")
    add_opinions(study, {post: 0.9})
    Suggestion.objects.update(similar=[by_peer.id, imported.id])
    assert explanations_for(expert, [post])[post.id].similar == []
    assert explanations_for(reviewer, [post])[post.id].similar == [by_peer, imported]
    both = join(study, "Expert 3", "expert", "reviewer")
    assert choose_gold(both, 1, Random(0)) == [(imported.id, "xenophobic")]
    explanations_for(both, [post])
    with pytest.raises(Refused, match="has not been shown"):
        choose_gold(both, 1, Random(0))


def test_every_reason_marks_its_words_and_quotes_those_that_its_sentence_lacks():
    patterns = [voter(number, 5 - number) for number in range(4)]
    patterns[0].sentence = "says “go home”"
    spans = [[0, 7, 0], [8, 11, 1], [12, 18, 3]]
    shown = explain("Go home you vermin", Suggestion(base=0, label="xenophobic", spans=spans), patterns)
    assert [line.words for line in [*shown.lines, *shown.weaker]] == [[], ["you"], [], ["vermin"]]
    assert [segment.text for segment in shown.segments if segment.tone] == ["Go home", "you", "vermin"]


def test_an_opinion_without_a_pattern_says_so(study, reviewer):
    fitting, other = add_posts(study, 2)
    add_opinions(study, {fitting: 0.9, other: 0.1})
    Suggestion.objects.filter(post=other).update(patterns="", spans=[])
    for post in fitting, other:
        page = client_of(reviewer).get(f"/studies/{study.id}/posts/{post.id}/explanation/")
        assert ("patterns fits this post" in page.text) == (post == other)
        assert ("Strong evidence" in page.text) == (post == fitting)


def test_where_reasons_overlap_the_words_take_the_colour_of_the_first():
    pieces = split_at("lovely filthy crowd today", [(7, 13, "for"), (0, 19, "against")])
    assert [(piece.text, piece.tone) for piece in pieces] == [
        ("lovely ", "against"),
        ("filthy", "for"),
        (" crowd", "against"),
        (" today", ""),
    ]
