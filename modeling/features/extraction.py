"""From posts to features. spaCy and onnxruntime are imported only when they are first needed."""

from collections.abc import Iterator, Sequence

import numpy as np

from modeling.features.names import NAMES
from modeling.features.post import PostFeatures
from modeling.features.text import plain_text

# Memory follows the amount of text in hand, so a chunk is limited by characters and not by posts.
_CHUNK_CHARACTERS = 30_000


def extract(texts: Sequence[str]) -> list[PostFeatures]:
    """The features of each post. A post gets the same ones alone or in any batch."""
    return [features for chunk in _chunks(texts) for features in _extract_chunk(chunk)]


def embed(texts: Sequence[str]) -> np.ndarray:
    """One row for each post, equal to its `PostFeatures.embedding`."""
    from modeling.features.encoder import load_encoder

    return load_encoder().encode([plain_text(text).text for text in texts])


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        chunk.append(text)
        size += len(text) + 1
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _extract_chunk(posts: list[str]) -> Iterator[PostFeatures]:
    from modeling.features.encoder import load_encoder
    from modeling.features.language import why_unusable
    from modeling.features.scorers import load_scorers
    from modeling.features.syntax import analyse

    plain = [plain_text(post) for post in posts]
    texts = [post.text for post in plain]
    syntaxes = analyse(plain)
    embeddings = load_encoder().encode(texts)
    scores = load_scorers().score(texts, embeddings)
    scores["agreement"] = _agreement(texts)
    for row, syntax in enumerate(syntaxes):
        values = {name: round(float(column[row]), 4) for name, column in scores.items()} | syntax.values
        yield PostFeatures(
            cleaned=syntax.cleaned,
            lemmas=syntax.lemmas,
            spans=syntax.spans,
            values={name: values[name] for name in NAMES},
            embedding=embeddings[row],
            unusable=why_unusable(texts[row]),
        )


def _agreement(texts: list[str]) -> np.ndarray:
    from modeling.features.encoder import load_encoder
    from modeling.features.scorers import agree, load_scorers, polarity, sentences

    groups = [group if len(group) > 1 else [] for group in map(sentences, texts)]
    flat = [sentence for group in groups for sentence in group]
    if not flat:
        return np.ones(len(texts))
    polarities = polarity(load_scorers().score(flat, load_encoder().encode(flat)))
    ends = np.cumsum([len(group) for group in groups])
    return np.array([agree(group) for group in np.split(polarities, ends[:-1])])
