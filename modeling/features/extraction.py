"""From posts to features. The libraries that read them are imported only when they are first needed."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from modeling.features.reader import Reading
    from modeling.features.text import PlainText
    from modeling.features.words import Words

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


def _extract_chunk(posts: list[str], reader: str) -> list[PostFeatures]:
    from modeling.features.language import language_of
    from modeling.features.reader import load_reader
    from modeling.features.text import plain_text

    read, known = load_reader(reader).read, READERS[network_of(reader)].languages
    languages, plain, readings = [], [], []
    # The network runs outside Python's lock, so a lone worker can use a second core for it.
    with ThreadPoolExecutor(_THREADS) as threads:
        for post in posts:
            text = post if len(post) <= MAX_CHARACTERS else ""
            languages.append(language := language_of(text, reader))
            # A dictionary takes seconds to load, which a post that gets no opinion is not worth.
            plain.append(plain_text(text, language if language in known else "en"))
            readings.append(threads.submit(read, plain[-1].text))
        return [
            _features(post, language, text, words, reading.result(), reader)
            for post, language, text, words, reading in zip(
                posts, languages, plain, _words(plain, reader), readings, strict=True
            )
        ]


def _words(texts: list[PlainText], reader: str) -> Iterable[Words]:
    if reader == PAPER:
        from modeling.features.syntax import analyse

        return analyse(texts)
    from modeling.features.words import look_up_words

    return map(look_up_words, texts)


def _features(
    post: str, language: str, text: PlainText, words: Words, reading: Reading, reader: str
) -> PostFeatures:
    counts = {"ALPHAS": len(words.content), "HASHTAGS": text.hashtags, "URLs": text.has_link} | words.counts
    return PostFeatures(
        cleaned=" ".join(words.content),
        lemmas=words.lemmas,
        spans=words.spans,
        values={name: round(float(value), 4) for name, value in (reading.scores | counts).items()},
        embedding=storable(reading.embedding),
        unusable=_why_unusable(post, text.text, language, reader),
        reader=reader,
        language=language,
    )


def _why_unusable(post: str, plain: str, language: str, reader: str) -> str:
    if len(post) > MAX_CHARACTERS:
        return TOO_LONG
    if not any(map(str.isalpha, plain)):
        return NO_WORDS
    return "" if language in READERS[network_of(reader)].languages else OTHER_LANGUAGE
