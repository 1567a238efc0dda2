from collections import Counter
from random import Random

from hypothesis import assume, given
from hypothesis import strategies as st

from annotation.batches.dealing import deal, split

teams = st.lists(st.sampled_from("abc"), min_size=2, max_size=7).map(lambda team: dict(enumerate(team)))


@given(teams, st.integers(0, 200), st.integers(0, 200), st.integers(2, 4), st.integers())
def test_every_post_gets_its_raters_and_the_work_is_even(team, posts, shared, raters, seed):
    assume(raters <= len(team))
    hands = deal(range(posts), team, shared=shared, raters=raters, mix_disciplines=False, rng=Random(seed))
    counts = Counter(post for hand in hands.values() for post in set(hand))
    assert counts == {post: raters if post < shared else 1 for post in range(posts)}
    sizes = [len(hand) for hand in hands.values()]
    assert max(sizes) - min(sizes) <= 1


@given(teams, st.integers(1, 100), st.integers())
def test_shared_posts_can_require_different_disciplines(team, posts, seed):
    assume(len(set(team.values())) > 1)
    hands = deal(range(posts), team, shared=posts, raters=2, mix_disciplines=True, rng=Random(seed))
    for post in range(posts):
        assert len({team[expert] for expert, hand in hands.items() if post in hand}) == 2


@given(st.integers(1, 300), st.integers(1, 20))
def test_batches_are_even_and_never_empty(posts, count):
    batches = split(range(posts), count)
    assert sorted(post for batch in batches for post in batch) == list(range(posts))
    assert min(map(len, batches)) >= max(max(map(len, batches)) - 1, 1)
