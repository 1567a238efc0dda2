"""Tune an encoder into a reader: it learns the scores and the themes, and keeps knowing a post's subject."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from modeling.features.build.encoder import HAS_BFLOAT16, Encoder, equal_lengths
from modeling.features.build.lessons import Lessons
from modeling.features.build.pruning import Shape, prune
from modeling.features.readers import ENGLISH, MULTILINGUAL

_BATCH = 32
# Longer texts cost most and teach least.
_MOST_TOKENS = 80
_PRUNING_TEXTS = 3000
_HEAD_RATE = 0.002
_SUBJECT_WEIGHT = 3.0
_KIND_WEIGHT = 0.7


@dataclass(frozen=True)
class Plan:
    shape: Shape | None  # to which the layers are pruned first
    frozen: int  # how many of the lowest layers stay as they are
    learning_rate: float
    public_share: float
    languages: list[str]  # of the model-written sentences


PLANS = {
    ENGLISH: Plan(
        Shape(heads=8, neurons=512), frozen=0, learning_rate=0.0003, public_share=1.0, languages=["en"]
    ),
    # The lower layers are what make languages alike, and English data would only pull them apart.
    MULTILINGUAL: Plan(None, frozen=6, learning_rate=0.00012, public_share=0.18, languages=["en", "es"]),
}


class Network(nn.Module):
    """Every head is linear in the mean token, so the embedding can carry them all."""

    def __init__(self, encoder: Encoder, plan: Plan, lessons: Lessons) -> None:
        super().__init__()
        self.bert = encoder.model()
        if plan.shape:
            prune(self.bert, plan.shape, encoder.batches(lessons.sample(_PRUNING_TEXTS)))
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[: plan.frozen].requires_grad_(False)
        width = self.bert.config.hidden_size
        self.subject = nn.Linear(width, width, bias=False)
        nn.init.eye_(self.subject.weight)
        self.scores = nn.Linear(width, len(lessons.names), bias=False)
        self.kinds = nn.Linear(width, int(lessons.kinds.max()) + 1)
        # Without an intercept for each table, a label that is common in tweets and rare on Reddit
        # would be learned as "sounds like a tweet".
        shares = ((lessons.targets * lessons.weights).sum(axis=0) + 1) / (lessons.weights.sum(axis=0) + 2)
        self.intercepts = nn.Parameter(torch.tensor(logit(shares)))

    def forward(self, tokens: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            return self.bert(tokens).last_hidden_state.float().mean(dim=1)


def fit_network(network: Network, encoder: Encoder, plan: Plan, lessons: Lessons) -> None:
    tokens = encoder.tokens(lessons.texts)
    is_short = np.array([len(row) <= _MOST_TOKENS for row in tokens])
    subjects = torch.zeros(len(tokens), network.subject.out_features)
    subjects[is_short] = torch.from_numpy(encoder.embeddings(list(compress(lessons.texts, is_short))))
    random = np.random.default_rng(0)
    readings = random.permutation(np.repeat(np.arange(len(tokens)), lessons.passes * is_short))
    batches = equal_lengths(tokens, readings, _BATCH)

    tuned = [weight for weight in network.bert.parameters() if weight.requires_grad]
    heads = [*network.scores.parameters(), *network.kinds.parameters(), network.intercepts]
    groups = [{"params": [*tuned, network.subject.weight]}, {"params": heads}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    rates = [plan.learning_rate, _HEAD_RATE]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rates, len(batches), pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for number in tqdm(random.permutation(len(batches)), desc="Tuning", mininterval=20):
        rows = batches[number]
        means = network(torch.tensor([tokens[row] for row in rows]))
        scores = functional.binary_cross_entropy_with_logits(
            network.scores(means)[:, lessons.score_numbers] + network.intercepts,
            torch.tensor(lessons.targets[rows]),
            torch.tensor(lessons.weights[rows]),
            reduction="sum",
        )
        kinds = functional.cross_entropy(
            network.kinds(means), torch.tensor(lessons.kinds[rows]), ignore_index=-1, reduction="sum"
        )
        drift = (1 - functional.cosine_similarity(network.subject(means), subjects[rows])).sum()
        optimiser.zero_grad()
        ((scores + _KIND_WEIGHT * kinds + _SUBJECT_WEIGHT * drift) / _BATCH).backward()
        nn.utils.clip_grad_norm_(tuned, 2.0)
        optimiser.step()
        schedule.step()
