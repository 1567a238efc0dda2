"""Whether a word names a group of people or their homeland, judged by its likeness to a few that do."""

from functools import cache, lru_cache

import numpy as np

from modeling.features.evidence import subject_of
from modeling.features.reader import load_reader
from modeling.features.readers import MULTILINGUAL

_ENGLISH = (
    "immigrant immigration migrant refugee foreigner foreign asylum mexican venezuelan haitian chinese asian "
    "african arab indian moroccan syrian polish romanian latino muslim jew gypsy american european"
)
_SPANISH = (
    "inmigrante inmigracion migrante refugiado extranjero mexicano venezolano haitiano colombiano peruano "
    "boliviano cubano hondureno argentino chino africano marroqui moro rumano musulman gitano venezuela"
)
# The likeness of a word that surely names a group, of one that may, and of a related one such as “visa”.
OUTRIGHT, NAMES, RELATED = 0.75, 0.58, 0.45


@lru_cache(100_000)
def likeness(lemma: str, reader: str) -> float:
    return float((_exemplars(reader) @ _direction(lemma, reader)).max())


@cache
def _exemplars(reader: str) -> np.ndarray:
    words = f"{_ENGLISH} {_SPANISH}" if reader == MULTILINGUAL else _ENGLISH
    return np.array([_direction(word, reader) for word in words.split()])


def _direction(lemma: str, reader: str) -> np.ndarray:
    vector = subject_of(reader, load_reader(reader).word_vector(lemma))
    return vector / (np.linalg.norm(vector) or 1)
