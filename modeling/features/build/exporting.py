"""Write a tuned network as the files that users run, without torch."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file
from torch import Tensor, nn

from modeling.features.build.encoder import Encoder
from modeling.features.build.lessons import Lessons
from modeling.features.build.network import Network
from modeling.features.reader import LAYERS, TABLE_NAME, WORD_MAP, Reader
from modeling.features.readers import ENGLISH
from modeling.features.resources import TABLE, TOKENIZER, token_folder

_SAMPLE = 20_000
# Of the embedding's variance. The rest goes to the subject.
_KIND_SHARE, _SCORE_SHARE = 0.3, 0.1
# Seven bits, because processors without VNNI overflow on eight.
_LARGEST_WEIGHT = 63
_WORD_RIDGE = 0.01
_FUSED = "com.microsoft"


class _Graph:
    """Built by hand, for onnxruntime's own steps for attention and for whole-number weights."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, step: str, *inputs: str | np.ndarray | Tensor, output: str = "", **options: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = output or f"step{len(self.nodes)}"
        self.nodes.append(helper.make_node(step, names, [output], **options))
        return output

    def linear(self, source: str, layer: nn.Linear) -> str:
        weights = layer.weight.numpy().T
        scales = np.abs(weights).max(axis=0) / _LARGEST_WEIGHT
        rounded = np.rint(weights / scales).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", source, rounded, scales, "", layer.bias, domain=_FUSED)

    def normalised_sum(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", first, second)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def _constant(self, value: np.ndarray | Tensor) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name


def save_reader(reader: str, network: Network, encoder: Encoder, lessons: Lessons, folder: Path) -> Reader:
    """Gives the reader as it is read back, so that it can be measured as it ships."""
    folder.mkdir(parents=True, exist_ok=True)
    network.requires_grad_(False)
    # The multilingual table is too large to ship, so users fetch the published one.
    ships_whole = reader == ENGLISH
    table_scale = _save_table(network, encoder, folder) if ships_whole else 1.0
    tokens = folder if ships_whole else token_folder(reader)
    _save_layers(network, encoder, lessons, table_scale, folder)
    _save_word_map(lessons, folder, tokens)
    return Reader(folder, tokens)


def _save_table(network: Network, encoder: Encoder, folder: Path) -> float:
    """Gives the number by which the table's bytes are to be multiplied."""
    table = network.bert.embeddings.word_embeddings.weight.numpy()
    scale = float(np.abs(table).max() / 127)
    save_file({TABLE_NAME: np.rint(table / scale).astype(np.int8)}, folder / TABLE)
    encoder.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return scale


def _save_layers(
    network: Network, encoder: Encoder, lessons: Lessons, table_scale: float, folder: Path
) -> None:
    graph = _Graph()
    states = _add_layers(graph, network, table_scale)
    mean = graph.add("ReduceMean", states, axes=[0, 1], keepdims=0)
    projection, centre = _embedding_map(network, encoder, lessons)
    graph.add("MatMul", graph.add("Sub", mean, centre), projection, output="embedding")

    # A score's intercept is the median of its tables'.
    by_table = network.intercepts.numpy()
    intercepts = np.array(
        [np.median(by_table[lessons.score_numbers == n]) for n in range(len(lessons.names))]
    )
    odds = graph.add("Add", graph.add("MatMul", states, network.scores.weight.T), intercepts)
    graph.add("Sigmoid", graph.add("ReduceMean", odds, axes=[0, 1], keepdims=0), output="chances")
    signs = np.array(
        [(name == "positive") - (name == "negative") for name in lessons.names], dtype=np.float32
    )
    tones = graph.add("MatMul", graph.add("Sigmoid", odds), signs)
    graph.add("Reshape", tones, np.array([-1]), output="tones")

    tokens = helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, "length", len(centre)])
    outputs = [
        helper.make_tensor_value_info(n, TensorProto.FLOAT, [n]) for n in ("embedding", "chances", "tones")
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reader", [tokens], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    helper.set_model_props(
        model, {"scores": json.dumps(lessons.names), "kinds": json.dumps(lessons.kind_names)}
    )
    onnx.save(model, folder / LAYERS)


def _save_word_map(lessons: Lessons, folder: Path, tokens: Path) -> None:
    """Regress posts' embeddings on their mean token, to learn what each word typically adds."""
    np.save(folder / WORD_MAP, np.zeros(0))  # A reader does not load without one.
    reader = Reader(folder, tokens)
    texts = [text for text in lessons.sample(_SAMPLE) if len(reader.token_vectors(text))]
    means = np.array([reader.token_vectors(text).mean(axis=0) for text in texts])
    embeddings = np.array([reader.read(text).embedding for text in texts])
    centre = means.mean(axis=0)
    spread = (means - centre).T @ (means - centre)
    ridge = _WORD_RIDGE * spread.diagonal().mean() * np.eye(len(spread))
    word_map = np.linalg.solve(spread + ridge, (means - centre).T @ embeddings)
    np.save(folder / WORD_MAP, np.vstack([word_map / np.abs(word_map).max(), centre]).astype(np.float16))


def _add_layers(graph: _Graph, network: Network, table_scale: float) -> str:
    start = network.bert.embeddings
    places = (start.position_embeddings.weight + start.token_type_embeddings.weight[0])[None, :128]
    length = graph.add("Shape", "tokens", start=1, end=2)
    used_places = graph.add("Slice", places, np.array([0]), length, np.array([1]))
    tokens = graph.add("Mul", "tokens", np.array(table_scale, dtype=np.float32))
    states = graph.normalised_sum(tokens, used_places, start.LayerNorm)
    for layer in network.bert.encoder.layer:
        attention, mixing = layer.attention.self, layer.attention.output
        parts = [graph.linear(states, part) for part in (attention.query, attention.key, attention.value)]
        seen = graph.add("MultiHeadAttention", *parts, num_heads=attention.num_attention_heads, domain=_FUSED)
        states = graph.normalised_sum(graph.linear(seen, mixing.dense), states, mixing.LayerNorm)
        wide = graph.add("Gelu", graph.linear(states, layer.intermediate.dense), domain=_FUSED)
        states = graph.normalised_sum(graph.linear(wide, layer.output.dense), states, layer.output.LayerNorm)
    return states


def _embedding_map(network: Network, encoder: Encoder, lessons: Lessons) -> tuple[Tensor, Tensor]:
    """From the mean token to the embedding: the subject's main directions, then each score and each kind."""
    means = torch.cat([network(tokens) for tokens in encoder.batches(lessons.sample(_SAMPLE // 5))])
    centre = means.mean(dim=0)
    scores, kinds = network.scores.weight.T, (network.kinds.weight - network.kinds.weight.mean(dim=0)).T
    directions = torch.linalg.svd(network.subject(means - centre)).Vh
    subject = network.subject.weight.T @ directions[: len(centre) - scores.shape[1] - kinds.shape[1]].T
    shares = [(subject, 1 - _SCORE_SHARE - _KIND_SHARE), (scores, _SCORE_SHARE), (kinds, _KIND_SHARE)]
    parts = [part * (share / ((means - centre) @ part).var(dim=0).sum()).sqrt() for part, share in shares]
    return torch.cat(parts, dim=1), centre
