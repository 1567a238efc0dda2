"""A model's opinion on texts that are not stored."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from annotation.errors import Refused
from annotation.models import Member, Study, Suggestion
from annotation.posts.blindness import blind_assignments
from annotation.posts.explanation import Explanation, explain, reason_in_words
from annotation.posts.identity import split_key
from modeling.site.activation import suggestion_patterns
from modeling.site.sidecar import Sidecar
from modeling.site.stored_features import CHUNK, language_models
from modeling.site.versions import active_version, check_features, load_model

if TYPE_CHECKING:
    from annotation.importing.records import Record
    from modeling.recipes import Model, Prediction

MAX_TRIED_LENGTH = 10_000

sidecar = Sidecar()


def try_text(*, by: Member, text: str) -> Explanation:
    version = active_version(by.study)
    check_features(version)
    if blind_assignments(by).filter(post__split_key=split_key(text)).exists():
        raise Refused(
            "This post is waiting for your own label. Label it first, and the model's opinion will show."
        )
    told = sidecar.predict(version.model_json, text)
    suggestion = Suggestion(
        version=version.number,
        label=told["label"] or "",
        **{name: told[name] for name in ("reason", "score", "base", "spans")},
    )
    return explain(text, suggestion, suggestion_patterns(version, number__in=told["patterns"]))


def predicted_lines(study: Study, records: Iterable["Record"]) -> Iterator[dict[str, Any]]:
    """One line for each record, in order."""
    model = load_model(active_version(study))
    remaining = iter(records)
    with language_models():
        while chunk := list(islice(remaining, CHUNK)):
            predictions = model.predict_texts([record.text for record in chunk])
            for record, prediction in zip(chunk, predictions, strict=True):
                yield {"id": record.source_id, **predicted_line(model, prediction)}


def predicted_line(model: "Model", prediction: "Prediction") -> dict[str, Any]:
    voters = [model.patterns[number] for number in prediction.patterns]
    line = {
        "label": prediction.label,
        "score": prediction.score,
        "base": prediction.base,
        "patterns": [
            {
                "items": voter.items,
                "class": voter.label,
                "support": voter.support,
                "contribution": voter.contribution,
            }
            for voter in voters
        ],
    }
    return line if prediction.label else line | {"reason": reason_in_words(prediction.reason)}
