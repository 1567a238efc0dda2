"""The scorers' network, and its training. Only the builder uses torch; users run the exported file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from modeling.features.build.lessons import Lessons
from modeling.features.encoder import DIMENSIONS, Reading

_VOCABULARY = 30_522
_WORD_WIDTH, _TOKEN_WIDTH, _TEXT_WIDTH = 8, 192, 128
_EPOCHS = 4
_BATCH = 128
_LEARNING_RATE = 0.002
# The encoder's values are about this many times smaller than training works best with.
_INPUT_SCALE = 3.0


class Network(nn.Module):
    """Looks at each token with its neighbours, and keeps the strongest and the mean signs.

    A mean embedding alone drowns the one insult or negation that decides a score.
    """

    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        self.words = nn.Embedding(_VOCABULARY, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.02)
        self.token = nn.Linear(DIMENSIONS, _TOKEN_WIDTH)
        self.word = nn.Linear(_WORD_WIDTH, _TOKEN_WIDTH, bias=False)
        self.neighbours = nn.Linear(3 * _TOKEN_WIDTH, _TOKEN_WIDTH)
        self.context = nn.Linear(_TOKEN_WIDTH, _TOKEN_WIDTH)
        self.scores = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * _TOKEN_WIDTH + DIMENSIONS, _TEXT_WIDTH),
            nn.ReLU(),
            nn.Dropout(0.1),
            nn.Linear(_TEXT_WIDTH, len(lessons.names)),
        )
        # Without an intercept for each table, a label that is common in tweets and rare on Reddit
        # would be learned as "sounds like a tweet".
        shares = np.average(lessons.targets, weights=lessons.weights, axis=0)
        self.intercepts = nn.Parameter(torch.tensor(logit(shares)))

    def forward(self, tokens: Tensor, vectors: Tensor) -> Tensor:
        """Texts × scores, as log odds without an intercept. Token 0 is padding."""
        is_real = (tokens > 0).unsqueeze(2)
        vectors = _INPUT_SCALE * vectors
        states = self.token(vectors) + self.word(_INPUT_SCALE * self.words(tokens))
        signs = states.relu() * is_real
        padded = functional.pad(signs, (0, 0, 1, 1))
        states = states + self.neighbours(torch.cat([padded[:, :-2], signs, padded[:, 2:]], dim=2))
        signs = (states + self.context(signs.amax(dim=1, keepdim=True))).relu() * is_real
        lengths = is_real.sum(dim=1)
        pooled = [signs.amax(dim=1), signs.sum(dim=1) / lengths, vectors.sum(dim=1) / lengths]
        return self.scores(torch.cat(pooled, dim=1))


class _Shipped(nn.Module):
    """Takes one text and gives chances. A score's intercept is the median of its tables'."""

    def __init__(self, network: Network, lessons: Lessons) -> None:
        super().__init__()
        self.network = network
        by_table = network.intercepts.detach().numpy()
        medians = [np.median(by_table[lessons.score_numbers == score]) for score in range(len(lessons.names))]
        self.register_buffer("intercepts", torch.tensor(medians))

    def forward(self, tokens: Tensor, vectors: Tensor) -> Tensor:
        return torch.sigmoid(self.network(tokens[None], vectors[None])[0] + self.intercepts)


def fit_network(lessons: Lessons, epochs: int = _EPOCHS) -> Network:
    torch.manual_seed(0)
    network = Network(lessons)
    random = np.random.default_rng(0)
    batches = [rows for _ in range(epochs) for rows in _batches(lessons.readings, random)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(batches), pct_start=0.1)
    for rows in tqdm(batches, desc="Fitting the scores", mininterval=5):
        odds = network(*_padded([lessons.readings[row] for row in rows]))
        loss = functional.binary_cross_entropy_with_logits(
            odds[:, lessons.score_numbers] + network.intercepts,
            torch.tensor(lessons.targets[rows]),
            torch.tensor(lessons.weights[rows]),
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def save_network(network: Network, lessons: Lessons, path: Path) -> None:
    length = torch.export.Dim("length")
    program = torch.onnx.export(
        _Shipped(network, lessons).eval(),
        (torch.ones(5, dtype=torch.int64), torch.ones(5, DIMENSIONS)),
        dynamic_shapes=[{0: length}, {0: length}],
        verbose=False,
    )
    # The exporter notes each step's source line, with the builder's own folders in it.
    for node in program.model.graph:
        node.metadata_props.clear()
    program.model.metadata_props["scores"] = ",".join(lessons.names)
    program.save(path, external_data=False)


def _batches(readings: Sequence[Reading], random: np.random.Generator) -> list[np.ndarray]:
    """Texts of about one length go together, so that little is padding."""
    lengths = np.array([len(reading.tokens) for reading in readings])
    ranked = np.argsort(lengths + 4 * random.random(len(lengths)))
    batches = np.array_split(ranked, max(len(ranked) // _BATCH, 1))
    return [batches[number] for number in random.permutation(len(batches))]


def _padded(readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
    tokens = pad_sequence([torch.from_numpy(reading.tokens) for reading in readings], batch_first=True)
    vectors = pad_sequence([torch.from_numpy(reading.vectors) for reading in readings], batch_first=True)
    return tokens, vectors.float()
