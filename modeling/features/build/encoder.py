"""The published encoder that a reader starts from. Only the builder uses torch."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tqdm import tqdm
from transformers import BertModel

from modeling.features.readers import READERS

_BATCH = 64
_MOST_TOKENS = 128
# On a processor that lacks it, bfloat16 is some sixty times slower than float32.
HAS_BFLOAT16 = any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16", "bf16"]))
NUMBER_TYPE = torch.bfloat16 if HAS_BFLOAT16 else torch.float32


class Encoder:
    """Embeddings are kept in `cache`, so a second build takes minutes less."""

    def __init__(self, reader: str, cache: Path) -> None:
        self._source = READERS[reader]
        self._saved = cache / f"embeddings-{self._source.revision[:12]}.pickle"
        self.tokenizer = Tokenizer.from_file(
            hf_hub_download(self._source.repository, "tokenizer.json", revision=self._source.revision)
        )
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MOST_TOKENS)

    def model(self) -> BertModel:
        # Dropout takes a third of the time on a processor, and so short a training does not need it.
        return BertModel.from_pretrained(
            self._source.repository,
            revision=self._source.revision,
            add_pooling_layer=False,
            use_kernels=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]

    def batches(self, texts: Sequence[str]) -> list[torch.Tensor]:
        """The texts' tokens, in another order."""
        tokens = self.tokens(texts)
        batches = equal_lengths(tokens, np.arange(len(tokens)), _BATCH)
        return [torch.tensor([tokens[row] for row in rows]) for rows in batches]

    @torch.inference_mode()
    def embeddings(self, texts: Sequence[str]) -> np.ndarray:
        """At unit length."""
        known = pickle.loads(self._saved.read_bytes()) if self._saved.exists() else {}
        if missing := sorted(set(texts) - set(known)):
            model, tokens = self.model().to(NUMBER_TYPE), self.tokens(missing)
            batches = equal_lengths(tokens, np.arange(len(tokens)), _BATCH)
            for rows in tqdm(batches, desc="Embedding", mininterval=20):
                means = model(torch.tensor([tokens[row] for row in rows])).last_hidden_state.float().mean(1)
                units = torch.nn.functional.normalize(means).half().numpy()
                known.update(zip((missing[row] for row in rows), units, strict=True))
            self._saved.write_bytes(pickle.dumps(known))
        return np.array([known[text] for text in texts], dtype=np.float32)


def equal_lengths(tokens: Sequence[list[int]], rows: np.ndarray, size: int) -> list[np.ndarray]:
    """Batches of at most `size` rows that need no padding."""
    lengths = np.array([len(tokens[row]) for row in rows])
    groups = [rows[lengths == length] for length in np.unique(lengths)]
    return [batch for group in groups for batch in np.array_split(group, -(-len(group) // size))]
