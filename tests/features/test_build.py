import numpy as np
import pandas as pd

from modeling.features.build.corpus import Corpus, embeddings_of
from modeling.features.build.fitting import fit_score
from modeling.features.build.sources import CHECK, TRAIN, Source
from modeling.features.scorers import scorer_inputs


def corpus_of(folder, rows):
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(folder / "moods.csv", index=False)
    return Corpus(folder, folder / "cache")


def test_unclear_labels_are_left_out_unless_a_clear_one_comes_with_them(tmp_path):
    corpus = corpus_of(tmp_path, [("a", "anger"), ("b", "annoyance"), ("c", "annoyance|anger"), ("d", "joy")])
    rows = Source("moods", "anger", "annoyance").rows(corpus)
    assert dict(zip(rows["text"], rows["target"], strict=True)) == {"a": 1, "c": 1, "d": 0}


def test_a_score_is_learned_without_the_held_out_rows(tmp_path):
    moods = [(f"I am {mood} on day {day}", mood) for day in range(30) for mood in ("furious", "calm")]
    rows = Source("moods", "furious").rows(corpus_of(tmp_path, moods))
    weights, intercept = fit_score([rows])

    held_out = rows[rows["held_out"]]
    margins = scorer_inputs(held_out["plain"].tolist(), embeddings_of(held_out)) @ weights + intercept
    assert (margins > 0).tolist() == (held_out["target"] == 1).tolist()
    assert held_out["target"].nunique() == 2

    flipped = rows.assign(target=rows["target"].mask(rows["held_out"], 1 - rows["target"]))
    assert np.array_equal(fit_score([flipped])[0], weights)


def test_files_that_check_are_never_trained_on():
    def files(sources):
        return {source.file for group in sources.values() for source in group}

    assert files(TRAIN).isdisjoint(files(CHECK))
