"""From posts to features. The libraries that read them are imported only when they are first needed."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from modeling.features.post import PostFeatures, storable
from modeling.features.readers import (
    MAX_CHARACTERS,
    NO_WORDS,
    OTHER_LANGUAGE,
    PAPER,
    READERS,
    TOO_LONG,
    network_of,
)

_CHUNK_POSTS = 500
# Memory follows the amount of text in hand.
_CHUNK_CHARACTERS = 60_000
# More than the spare cores, because each thread often waits for Python's lock between posts.
_THREADS = 4


def extract(texts: Sequence[str], reader: str = PAPER) -> list[PostFeatures]:
    """The features of each post. A post gets the same ones alone or in any batch."""
    return [features for chunk in _chunks(texts) for features in _extract_chunk(chunk, reader)]


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        if chunk and (size + len(text) > _CHUNK_CHARACTERS or len(chunk) == _CHUNK_POSTS):
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text)
    if chunk:
        yield chunk


def _extract_chunk(posts: list[str], reader: str) -> Iterator[PostFeatures]:
    from modeling.features.language import language_of
    from modeling.features.reader import load_reader
    from modeling.features.text import plain_text
    from modeling.features.words import look_up_words

    read = load_reader(reader).read
    plain, readings = [], []
    # The network runs outside Python's lock, so a lone worker can use a second core for it.
    with ThreadPoolExecutor(_THREADS) as threads:
        for post in posts:
            readable = post if len(post) <= MAX_CHARACTERS else ""
            plain.append(plain_text(readable, partial(language_of, reader=reader)))
            readings.append(threads.submit(read, plain[-1].text))
        if reader == PAPER:
            from modeling.features.syntax import analyse

            all_words = analyse(plain)
        else:
            all_words = [look_up_words(text) for text in plain]

    for post, text, words, reading in zip(posts, plain, all_words, readings, strict=True):
        scores, embedding = reading.result()
        counts = {"ALPHAS": len(words.content), "HASHTAGS": text.hashtags, "URLs": text.has_link}
        yield PostFeatures(
            cleaned=" ".join(words.content),
            lemmas=words.lemmas,
            spans=words.spans,
            values={name: round(float(value), 4) for name, value in (scores | counts | words.counts).items()},
            embedding=storable(embedding),
            unusable=_why_unusable(post, text.text, text.language, reader),
            reader=reader,
            language=text.language,
        )


def _why_unusable(post: str, plain: str, language: str, reader: str) -> str:
    if len(post) > MAX_CHARACTERS:
        return TOO_LONG
    if not any(map(str.isalpha, plain)):
        return NO_WORDS
    return "" if language in READERS[network_of(reader)].languages else OTHER_LANGUAGE
