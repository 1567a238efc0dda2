"""Make an encoder leaner: drop the heads and neurons that the others can best stand in for."""

from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import BertModel

_RIDGE = 0.001


class Shape(NamedTuple):
    """What is left of each layer."""

    heads: int
    neurons: int


@torch.no_grad()
def prune(bert: BertModel, shape: Shape, batches: list[Tensor]) -> None:
    """Each step is refitted to give what it gave in the whole encoder, so errors do not pile up."""
    states = wanted = [bert.embeddings(tokens) for tokens in batches]
    for layer in bert.encoder.layer:
        whole, attention = deepcopy(layer), layer.attention.self

        seen = [attention(one)[0] for one in states]
        sums = [whole.attention.output.dense(whole.attention.self(one)[0]) + one for one in wanted]
        size = attention.attention_head_size
        kept = _refit(layer.attention.output.dense, seen, _rows(sums) - _rows(states), shape.heads, size)
        for part in (attention.query, attention.key, attention.value):
            _keep_outputs(part, kept)
        attention.num_attention_heads = shape.heads
        states = [layer.attention(one)[0] for one in states]
        wanted = [whole.attention.output.LayerNorm(one) for one in sums]

        wide = [layer.intermediate(one) for one in states]
        sums = [whole.output.dense(whole.intermediate(one)) + one for one in wanted]
        kept = _refit(layer.output.dense, wide, _rows(sums) - _rows(states), shape.neurons, 1)
        _keep_outputs(layer.intermediate.dense, kept)
        states = [layer.feed_forward_chunk(one) for one in states]
        wanted = [whole.output.LayerNorm(one) for one in sums]


def _refit(step: nn.Linear, inputs: list[Tensor], targets: Tensor, count: int, size: int) -> Tensor:
    """Keep `count` groups of `size` inputs, as in Optimal Brain Surgeon (Hassibi and Stork 1992).

    Gives the places of the inputs that are kept.
    """
    rows = _rows(inputs)
    centre = rows.mean(dim=0)
    spread = ((rows - centre).T @ (rows - centre)).double()
    ridge = _RIDGE * spread.diagonal().mean() * torch.eye(len(spread), dtype=torch.double)
    inverse = torch.linalg.inv(spread + ridge)
    weights = inverse @ ((rows - centre).T @ targets + ridge @ step.weight.T.double())
    groups = torch.arange(len(spread)).reshape(-1, size)
    while len(groups) > count:
        blocks = torch.linalg.inv(inverse[groups[:, :, None], groups[:, None, :]])
        cheapest = (blocks @ weights[groups] * weights[groups]).sum(dim=(1, 2)).argmin()
        dropped = groups[cheapest]
        shift = inverse[:, dropped] @ blocks[cheapest]
        weights.addmm_(shift, weights[dropped], alpha=-1)
        inverse.addmm_(shift, inverse[dropped], alpha=-1)
        groups = groups[torch.arange(len(groups)) != cheapest]
    kept = groups.flatten()
    step.weight = nn.Parameter(weights[kept].T.float().contiguous())
    step.bias = nn.Parameter(targets.mean(dim=0) - step.weight @ centre[kept])
    return kept


def _keep_outputs(step: nn.Linear, kept: Tensor) -> None:
    step.weight, step.bias = nn.Parameter(step.weight[kept]), nn.Parameter(step.bias[kept])


def _rows(batches: list[Tensor]) -> Tensor:
    """One for each token."""
    return torch.cat([batch.flatten(end_dim=1) for batch in batches])
