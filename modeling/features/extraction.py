"""From posts to features. spaCy and onnxruntime are imported only when they are first needed."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from modeling.features.names import NAMES
from modeling.features.post import PostFeatures
from modeling.features.text import PlainText, plain_text
from modeling.features.version import WEIGHTS

# Memory follows the amount of text in hand, so this limits a chunk of posts as well as one post.
MAX_CHARACTERS = 30_000
TOO_LONG = f"The post is longer than {MAX_CHARACTERS:,} characters."
_CHUNK_POSTS = 500
# More than the spare cores, because each thread often waits for Python's lock between posts.
_ENCODER_THREADS = 4


def extract(texts: Sequence[str]) -> list[PostFeatures]:
    """The features of each post. A post gets the same ones alone or in any batch."""
    return [features for chunk in _chunks(texts) for features in _extract_chunk(chunk)]


def _plain(post: str) -> PlainText:
    return plain_text(post if len(post) <= MAX_CHARACTERS else "")


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        if chunk and (size + len(text) > MAX_CHARACTERS or len(chunk) == _CHUNK_POSTS):
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text)
    if chunk:
        yield chunk


def _extract_chunk(posts: list[str]) -> Iterator[PostFeatures]:
    from modeling.features.language import why_unusable
    from modeling.features.scorers import load_scorers, split_sentences
    from modeling.features.syntax import analyse

    plain = [_plain(post) for post in posts]
    # The networks run outside Python's lock, so a lone worker can use a second core for them.
    with ThreadPoolExecutor(_ENCODER_THREADS) as threads:
        scored = threads.map(load_scorers(WEIGHTS).score_post, [split_sentences(post.text) for post in plain])
        syntaxes = analyse(plain)

    for row, (syntax, (scores, embedding)) in enumerate(zip(syntaxes, scored, strict=True)):
        values = scores | syntax.values
        yield PostFeatures(
            cleaned=syntax.cleaned,
            lemmas=syntax.lemmas,
            spans=syntax.spans,
            values={name: round(values[name], 4) for name in NAMES},
            embedding=embedding,
            unusable=why_unusable(plain[row].text) if len(posts[row]) <= MAX_CHARACTERS else TOO_LONG,
        )
