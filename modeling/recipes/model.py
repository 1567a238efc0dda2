"""A trained model of either recipe: patterns with constant contributions, stored as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import batched, pairwise
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from modeling.errors import OutdatedModel
from modeling.features import PostFeatures, extract, feature_version
from modeling.patterns import Matcher
from modeling.recipes.columns import Columns, Places
from modeling.recipes.model_pattern import ModelPattern
from modeling.recipes.passages import telling_passages
from modeling.recipes.settings import LABELS, Settings
from modeling.recipes.vocabulary import THEME_LEVELS, is_phrase

FORMAT = "xenoweb-model"
FORMAT_VERSION = 2
_CHUNK_POSTS = 4096
_READ_AHEAD = 300
# Format 1 opens with its patterns and figures, but nothing computes the columns that they test.
NO_COLUMNS = Columns()


class UnknownFormat(ValueError):
    """The file is not a model that this version of Xenoweb can read."""


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str | None
    score: float | None  # the chance that the post is xenophobic
    base: float
    reason: str  # why there is no label, or empty
    patterns: list[int]  # places in Model.patterns, strongest first
    spans: list[tuple[int, int, int]]  # start and end in the original text, and the pattern's place
    themes: list[str]  # those that the post shows, whether or not they vote


@dataclass(frozen=True, eq=False)
class Model:
    """A post is xenophobic when its margin, `base` plus the contributions of its patterns, is positive."""

    settings: Settings
    feature_version: str
    columns: Columns
    patterns: list[ModelPattern]  # strongest first
    base: float
    # A post's score is the logistic function of slope × margin + offset.
    slope: float
    offset: float

    @property
    def threshold(self) -> float:
        """The score above which the label is xenophobic."""
        return float(expit(self.offset))

    @property
    def theme_names(self) -> list[str]:
        return self.columns.themes.names

    def theme_scores(self, features: Sequence[PostFeatures]) -> np.ndarray:
        """Posts × `theme_names`: the chance that the post shows the theme."""
        self._check_features(features)
        return self.columns.themes.score(features)

    def predict_texts(self, texts: Sequence[str]) -> list[Prediction]:
        return list(self.predict_stream(texts))

    def predict_stream(self, texts: Iterable[str]) -> Iterator[Prediction]:
        """For any number of texts. The next ones are read while these are judged, so no core waits."""
        self._check_features([])
        read = partial(extract, reader=self.settings.reader)
        with ThreadPoolExecutor(1) as thread:
            for features in thread.map(read, batched(texts, _READ_AHEAD, strict=False), buffersize=1):
                # Idle BLAS threads spin, and would take a core from the reader.
                with threadpool_limits(1):
                    predictions = self.predict(features)
                yield from predictions

    def predict(self, features: Sequence[PostFeatures]) -> list[Prediction]:
        return [prediction for chunk in _chunks(features) for prediction in self._predict_chunk(chunk)]

    def margins(self, features: Sequence[PostFeatures]) -> np.ndarray:
        """Each post's margin, even where `predict` gives no opinion."""
        parts = [self._margins(self._match(self._read(chunk)[0])) for chunk in _chunks(features)]
        return np.concatenate([np.empty(0), *parts])

    def scores(self, margins: np.ndarray) -> np.ndarray:
        return expit(self.slope * margins + self.offset)

    def _check_features(self, posts: Sequence[PostFeatures]) -> None:
        reader = self.settings.reader
        if self.columns is NO_COLUMNS or self.feature_version != feature_version(reader):
            raise OutdatedModel(
                "This model was trained by another release of Xenoweb, which read posts differently. "
                "Retrain its study and download the new version, or use the release that trained it."
            )
        if any(post.reader != reader for post in posts):
            raise ValueError(f"This model needs the features that extract(texts, {reader!r}) gives.")

    def _predict_chunk(self, posts: Sequence[PostFeatures]) -> Iterator[Prediction]:
        table, places = self._read(posts)
        matches = self._match(table)
        margins = self._margins(matches)
        scores = self.scores(margins).tolist()
        shown = self.columns.themes_in(table) > THEME_LEVELS[0]
        numbers = matches.indices.tolist()
        for row, (start, end) in enumerate(pairwise(matches.indptr.tolist())):
            post, voters = posts[row], numbers[start:end]
            if post.unusable:
                yield Prediction(None, None, self.base, post.unusable, [], [], [])
                continue
            spans = self._spans(post, voters, places[row])
            themes = [self.theme_names[number] for number in np.flatnonzero(shown[row])]
            yield Prediction(LABELS[int(margins[row] > 0)], scores[row], self.base, "", voters, spans, themes)

    def _spans(self, post: PostFeatures, voters: list[int], places: Places) -> list[tuple[int, int, int]]:
        marked = [(column, number) for number in voters for column in self._marked_columns[number]]
        directions = {column: self._directions[column] for column, _ in marked if column not in places}
        places = places | telling_passages(post, directions)
        return [(start, end, number) for column, number in marked for start, end in places[column]]

    def _read(self, posts: Sequence[PostFeatures]) -> tuple[np.ndarray, list[Places]]:
        self._check_features(posts)
        return self.columns.read(posts)

    def _match(self, table: np.ndarray) -> sparse.csr_array:
        matches = self._matcher.match(table, self.columns.names)
        matches.sort_indices()
        return matches

    def _margins(self, matches: sparse.csr_array) -> np.ndarray:
        return self.base + matches @ self._contributions

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([pattern.conditions for pattern in self.patterns])

    @cached_property
    def _contributions(self) -> np.ndarray:
        return np.array([pattern.contribution for pattern in self.patterns])

    @cached_property
    def _marked_columns(self) -> list[list[str]]:
        """For each pattern, the columns whose words are marked in a post."""
        # The paper's patterns test nearly every score, so words marked for them would cover the post.
        if self.settings.recipe == "paper":
            return [
                [item.feature for item in one.conditions if is_phrase(item.feature) and item.operator == ">"]
                for one in self.patterns
            ]
        return [[one.conditions[0].feature] for one in self.patterns]

    @cached_property
    def _directions(self) -> dict[str, np.ndarray]:
        return self.columns.directions(self.settings.reader)

    def to_json(self) -> str:
        stored = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "feature_version": self.feature_version,
            "base": self.base,
            "slope": self.slope,
            "offset": self.offset,
            "patterns": [pattern.to_dict() for pattern in self.patterns],
            "columns": self.columns.to_dict(),
        }
        return orjson.dumps(stored).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            stored = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise UnknownFormat(f"This is not a Xenoweb model: it is not JSON ({error}).") from error
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise UnknownFormat("This JSON is not a Xenoweb model.")
        if stored.get("format_version") not in (1, FORMAT_VERSION):
            raise UnknownFormat(
                f"This model is stored in format {stored.get('format_version')}, and this version of Xenoweb "
                f"reads formats 1 and {FORMAT_VERSION}."
            )
        try:
            return cls._from_dict(stored)
        except (KeyError, TypeError) as error:
            raise UnknownFormat(f"This Xenoweb model is incomplete or damaged: {error!r}.") from error

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_json(Path(path).read_bytes())

    @classmethod
    def _from_dict(cls, stored: dict) -> Self:
        return cls(
            settings=Settings(**stored["settings"]),
            feature_version=stored["feature_version"],
            columns=Columns.from_dict(stored["columns"]) if stored["format_version"] > 1 else NO_COLUMNS,
            patterns=[ModelPattern.from_dict(pattern) for pattern in stored["patterns"]],
            base=stored["base"],
            slope=stored["slope"],
            offset=stored["offset"],
        )


def _chunks(posts: Sequence[PostFeatures]) -> list[Sequence[PostFeatures]]:
    return [posts[start : start + _CHUNK_POSTS] for start in range(0, len(posts), _CHUNK_POSTS)]
