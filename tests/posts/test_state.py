import pytest

from annotation.posts.state import Vote, derive_state

X, N = "xenophobic", "non-xenophobic"


def votes(*rows):
    return [Vote(rater, value, at) for at, (rater, value) in enumerate(rows)]


@pytest.mark.parametrize(
    ("labels", "status", "label"),
    [
        ([], "unlabelled", ""),
        ([(1, "skip")], "unlabelled", ""),
        ([(1, X), (1, "undo")], "unlabelled", ""),
        ([(1, N), (2, N), (3, "skip")], "final", N),
        ([(1, X), (2, X)], "provisional", X),
        ([(1, X), (2, N)], "disputed", ""),
        ([(1, "unsure")], "disputed", ""),
        ([(1, X), (2, N), (1, N)], "final", N),
    ],
)
def test_the_experts_latest_labels_give_the_state(labels, status, label):
    assert derive_state(votes(*labels))[:2] == (status, label)


@pytest.mark.parametrize(("later", "status"), [(N, "final"), ("unsure", "final"), (X, "disputed")])
def test_a_decision_wins_until_a_later_label_contradicts_it(later, status):
    assert derive_state(votes((1, X), (2, later)), decision=Vote(9, N, 0.5)).status == status


def test_an_imported_label_is_final_unless_a_rater_differs():
    assert derive_state([], imported_label=X)[:2] == ("final", X)
    assert derive_state(votes((1, N)), imported_label=X).status == "disputed"
