import pandas as pd
import pytest

from modeling.features.build.corpus import Corpus
from modeling.features.build.lessons import gather_lessons
from modeling.features.build.sources import CHECK, TRAIN, Source
from modeling.features.scorers import Scorers


def corpus_of(folder, rows):
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(folder / "moods.csv", index=False)
    return Corpus(folder, folder / "cache")


def test_unclear_labels_are_left_out_unless_a_clear_one_comes_with_them(tmp_path):
    corpus = corpus_of(tmp_path, [("a", "anger"), ("b", "annoyance"), ("c", "annoyance|anger"), ("d", "joy")])
    rows = Source("moods", "anger", "annoyance").rows(corpus)
    assert dict(zip(rows["text"], rows["target"], strict=True)) == {"a": 1, "c": 1, "d": 0}


@pytest.fixture
def moods(tmp_path):
    rows = [(f"I am {mood} on day {day}", mood) for day in range(30) for mood in ("furious", "calm")]
    return corpus_of(tmp_path, rows)


def test_lessons_leave_out_held_out_rows_and_what_a_table_lacks(moods):
    furious, calm = Source("moods", "furious").rows(moods), Source("moods", "calm").rows(moods)
    lessons = gather_lessons({"anger": [furious], "bored": [calm, calm[calm["target"] == 1]]})
    taught = furious[~furious["held_out"]].sort_values("plain")
    assert 0 < len(taught) < len(furious)
    assert [one.tokens.tolist() for one in lessons.readings] == [
        one.tokens.tolist() for one in taught["reading"]
    ]
    assert lessons.score_numbers.tolist() == [0, 1, 1]
    assert lessons.targets[:, 0].tolist() == taught["target"].tolist()
    assert (lessons.weights[:, 2] > 0).tolist() == (taught["target"] == 0).tolist()


def test_the_saved_network_has_learned_its_lessons(moods, tmp_path):
    pytest.importorskip("onnxscript", reason="Only the scorers extra can build the network")
    from modeling.features.build.network import fit_network, save_network

    furious, calm = Source("moods", "furious").rows(moods), Source("moods", "calm").rows(moods)
    lessons = gather_lessons(
        {"positive": [calm], "negative": [furious], "abusive": [furious], "hate-speech": [calm]}
    )
    save_network(fit_network(lessons, epochs=40), lessons, tmp_path / "scorers.onnx")
    scorers = Scorers(tmp_path / "scorers.onnx")
    held_out = furious[furious["held_out"]]
    tags = [scorers.score_post([text])[0]["score tag"] for text in held_out["plain"]]
    assert tags == [-2 if target else 2 for target in held_out["target"]]


def test_files_that_check_are_never_trained_on():
    def files(sources):
        return {source.file for group in sources.values() for source in group}

    assert files(TRAIN).isdisjoint(files(CHECK))
