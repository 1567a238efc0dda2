import pandas as pd
import pytest

from modeling.features.build.corpus import Corpus
from modeling.features.build.lessons import gather_lessons
from modeling.features.build.sources import CHECK, STANCE_CHECK, TRAIN, Source
from modeling.features.build.swaps import with_outsiders
from modeling.features.build.written import slot_words, stance_rows, written_sentences
from modeling.features.readers import ENGLISH


def corpus_of(folder, rows):
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(folder / "moods.csv", index=False)
    return Corpus(folder)


def test_unclear_labels_are_left_out_unless_a_clear_one_comes_with_them(tmp_path):
    corpus = corpus_of(tmp_path, [("a", "anger"), ("b", "annoyance"), ("c", "annoyance|anger"), ("d", "joy")])
    rows = Source("moods", "anger", "annoyance").rows(corpus)
    assert dict(zip(rows["text"], rows["target"], strict=True)) == {"a": 1, "c": 1, "d": 0}


@pytest.fixture
def moods(tmp_path):
    rows = [(f"I am {mood} on day {day}", mood) for day in range(30) for mood in ("furious", "calm")]
    return corpus_of(tmp_path, rows)


def mood_rows(moods, mood):
    rows = Source("moods", mood).rows(moods)
    return rows.assign(passes=30, kind=rows["label"])


def test_lessons_leave_out_held_out_rows_and_what_a_table_lacks(moods):
    furious, calm = mood_rows(moods, "furious"), mood_rows(moods, "calm")
    lessons = gather_lessons({"stance": [furious], "bored": [calm, calm[calm["target"] == 1]]}, 1.0)
    taught = furious[~furious["held_out"]].sort_values("plain")
    assert 0 < len(taught) < len(furious)
    assert lessons.texts == taught["plain"].tolist()
    assert lessons.score_numbers.tolist() == [0, 1, 1]
    assert lessons.targets[:, 0].tolist() == taught["target"].tolist()
    assert (lessons.weights[:, 2] > 0).tolist() == (taught["target"] == 0).tolist()
    assert [lessons.kind_names[kind] for kind in lessons.kinds] == taught["label"].tolist()


@pytest.mark.parametrize("language", ["en", "es"])
def test_held_out_counterexamples_are_not_taught_even_inside_a_frame(language):
    taught = "\n".join(stance_rows(language).query("not held_out")["plain"]).lower()
    unseen = written_sentences(language).query("held_out and plain.str.len() > 50")["plain"]
    assert len(unseen) > 50
    assert [text for text in unseen if text.lower() in taught] == []


def test_the_saved_reader_has_learned_its_lessons(moods, tmp_path):
    pytest.importorskip("transformers", reason="Only the scorers extra can build a reader")
    from modeling.features.build.encoder import Encoder
    from modeling.features.build.exporting import save_reader
    from modeling.features.build.network import Network, Plan, fit_network
    from modeling.features.build.pruning import Shape

    furious, calm = mood_rows(moods, "furious"), mood_rows(moods, "calm")
    hostile = dict.fromkeys(["negative", "abusive", "hate-speech", "stance"], [furious])  # noqa: RUF024
    lessons = gather_lessons({"positive": [calm], **hostile}, 1.0)
    encoder, plan = Encoder(ENGLISH, tmp_path), Plan(Shape(heads=2, neurons=32), 0, 0.0005, 1.0, ["en"])
    network = Network(encoder, plan, lessons)
    fit_network(network, encoder, plan, lessons)
    reader = save_reader(ENGLISH, network, encoder, lessons, tmp_path / ENGLISH)
    held_out = furious[furious["held_out"]]
    readings = [reader.read(text) for text in held_out["plain"]]
    assert [one.scores["score tag"] for one in readings] == [
        -2 if target else 2 for target in held_out["target"]
    ]
    assert {one.embedding.shape for one in readings} == {(384,)}


def test_pruning_drops_the_neurons_that_others_repeat_and_loses_nothing():
    transformers = pytest.importorskip("transformers", reason="Only the scorers extra can build a reader")
    import torch

    from modeling.features.build.pruning import Shape, prune

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 12, "num_hidden_layers": 2}
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=50, initializer_range=0.5, **sizes))
    for layer in bert.eval().requires_grad_(False).encoder.layer:
        layer.intermediate.dense.weight[6:] = layer.intermediate.dense.weight[:6]
    seen, unseen = torch.randint(50, (2, 40, 9))
    before = bert(unseen).last_hidden_state
    prune(bert, Shape(heads=2, neurons=6), [seen])
    assert [len(layer.intermediate.dense.weight) for layer in bert.encoder.layer] == [6, 6]
    assert torch.allclose(bert(unseen).last_hidden_state, before, atol=0.05)


def test_a_swap_keeps_the_label_and_stays_held_out_with_its_original():
    table = pd.DataFrame(
        {"plain": ["Women are fine, women are great", "Tea is fine"], "target": 0.0, "held_out": True}
    )
    [swapped] = with_outsiders(table).itertuples()
    group = swapped.plain.partition(" are ")[0]
    assert group in slot_words("en")["group"]
    assert (swapped.plain, swapped.target, swapped.held_out) == (
        f"{group} are fine, {group} are great",
        0,
        True,
    )


def test_files_that_check_are_never_trained_on():
    def files(sources):
        return {source.file for group in sources.values() for source in group}

    assert files(TRAIN).isdisjoint(files(CHECK | {"stance": STANCE_CHECK.values()}))
