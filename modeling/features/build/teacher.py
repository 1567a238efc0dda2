"""Label texts with a zero-shot model. Only the builder uses it; torch comes with the `scorers` extra."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import Ridge

from modeling.features.build.corpus import Corpus
from modeling.features.build.encoder import NUMBER_TYPE, Encoder
from modeling.features.build.examples import QUESTIONS, Question
from modeling.features.build.written import example_rows

TEACHER = "facebook/bart-large-mnli"
# How many texts of each file the teacher may be asked about.
_POOL = {
    "tweeteval-sentiment": 15_000,
    "tweeteval-emotion": 5_000,
    "tweeteval-offensive": 5_000,
}
_UNLABELLED_TWEETS = 20_000
_LONGEST_TEXT = 160
_ASKED_AT_RANDOM = 1200
_ASKED_IN_A_ROUND = 800
_BATCH = 20


def taught_labels(corpus: Corpus, encoder: Encoder, cache: Path) -> pd.DataFrame:
    """For the scores that have no human labels: `score`, `file`, `plain`, `held_out` and `target`."""
    saved = cache / "taught.csv"
    if not saved.exists():
        pool = _teaching_pool(corpus)
        tables = [
            _taught_rows(question, pool, encoder, cache / "teacher.json").assign(score=name)
            for name, question in QUESTIONS.items()
        ]
        pd.concat(tables)[["score", "file", "plain", "held_out", "target"]].to_csv(saved, index=False)
    return pd.read_csv(saved, keep_default_na=False)


def _teaching_pool(corpus: Corpus) -> pd.DataFrame:
    tables = [corpus.table(file).head(rows) for file, rows in _POOL.items()]
    pool = pd.concat([*tables, corpus.table("tweets-100k", _UNLABELLED_TWEETS)]).drop_duplicates("plain")
    return pool[pool["plain"].str.len() <= _LONGEST_TEXT].reset_index(drop=True)


def _taught_rows(question: Question, pool: pd.DataFrame, encoder: Encoder, answers: Path) -> pd.DataFrame:
    """Rows with the teacher's `target`. A rare score would get no positives from random texts alone, so
    it is also asked about those nearest to the examples, and twice about those its pupil rates highest.
    """
    examples = example_rows(question.examples)
    pool = pool.assign(target=np.nan)

    def ask_about(promise: np.ndarray, count: int) -> None:
        chosen = pd.Series(promise)[pool["target"].isna()].nlargest(count).index
        log_odds = _ask(question.hypothesis, pool["plain"][chosen].tolist(), answers)
        pool.loc[chosen, "target"] = expit(2 * (log_odds - logit(question.even_at)))

    def embeddings_of(rows: pd.DataFrame) -> np.ndarray:
        return encoder.embeddings(rows["plain"].tolist())

    embeddings = embeddings_of(pool)
    ask_about(np.random.default_rng(0).random(len(pool)), _ASKED_AT_RANDOM)
    ask_about((embeddings @ embeddings_of(examples).T).max(axis=1), _ASKED_IN_A_ROUND)
    for _ in range(2):
        known = pd.concat([examples, pool.dropna(subset="target")]).query("not held_out")
        pupil = Ridge().fit(embeddings_of(known), known["target"])
        ask_about(pupil.predict(embeddings), _ASKED_IN_A_ROUND)
    return pool.dropna(subset="target")


def _ask(hypothesis: str, texts: list[str], answers: Path) -> np.ndarray:
    """The teacher's log-odds that each text implies the hypothesis. Answers are kept in a file."""
    everything = json.loads(answers.read_bytes()) if answers.exists() else {}
    known = everything.setdefault(hypothesis, {})
    missing = sorted((text for text in texts if text not in known), key=len)
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        tokenizer, model = _load_teacher()
        inputs = tokenizer(batch, [hypothesis] * len(batch), padding=True, return_tensors="pt")
        contradiction, _neutral, entailment = model(**inputs, use_cache=False).logits.float().T
        known.update(zip(batch, (entailment - contradiction).tolist(), strict=True))
    answers.write_text(json.dumps(everything), encoding="utf-8")
    return np.array([known[text] for text in texts])


@cache
def _load_teacher() -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = AutoModelForSequenceClassification.from_pretrained(TEACHER, dtype=NUMBER_TYPE, use_kernels=False)
    return AutoTokenizer.from_pretrained(TEACHER), model.eval().requires_grad_(False)
