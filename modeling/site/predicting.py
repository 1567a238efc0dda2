"""A model's opinion on texts that are not stored."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import TYPE_CHECKING, Any

from annotation.errors import Refused
from annotation.models import Member, Post, Suggestion
from annotation.posts.blindness import note_seen, posts_explained_to
from annotation.posts.explanation import Explanation, explain, reason_in_words
from annotation.posts.identity import split_key
from modeling.site.activation import suggestion_patterns
from modeling.site.models import Version
from modeling.site.sidecar import Sidecar
from modeling.site.stored_features import language_models
from modeling.site.versions import active_version, check_features, load_model

if TYPE_CHECKING:
    from annotation.importing.records import Record
    from modeling.recipes import Model, Prediction

MAX_TRIED_LENGTH = 10_000
WAITING = "This post is waiting for your own label or decision. After that, the model's opinion will show."

sidecar = Sidecar()


def withheld_texts(member: Member, texts: Sequence[str]) -> set[str]:
    """Those with the words of a post whose opinion the member may not see. The other posts count as seen."""
    # Nothing is kept from anyone else, and finding a post by its words takes a while in a large study.
    if not (member.is_expert or member.study.hide_model_in_review):
        return set()
    keys = {text: split_key(text) for text in texts}
    posts = dict(
        Post.objects.of(member.study).filter(split_key__in=keys.values()).values_list("id", "split_key")
    )
    explained = set(posts_explained_to(member).filter(id__in=posts).values_list("id", flat=True))
    withheld = {posts[post_id] for post_id in posts.keys() - explained}
    note_seen(member, [post_id for post_id in explained if posts[post_id] not in withheld])
    return {text for text, key in keys.items() if key in withheld}


def try_text(*, by: Member, text: str) -> Explanation:
    version = active_version(by.study)
    check_features(version)
    if withheld_texts(by, [text]):
        raise Refused(WAITING)
    told = sidecar.predict(version.model_json, text)
    suggestion = Suggestion(
        version=version.number,
        label=told["label"] or "",
        **{name: told[name] for name in ("reason", "score", "base", "spans")},
    )
    return explain(text, suggestion, suggestion_patterns(version, number__in=told["patterns"]))


def predicted_lines(version: Version, records: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """One line for each record, in order."""
    model = load_model(version)
    records, ahead = tee(records)
    with language_models():
        predictions = model.predict_stream(record.text for record in ahead)
        for prediction, record in zip(predictions, records, strict=True):
            yield {"id": record.source_id, **predicted_line(model, prediction)}


def predicted_line(model: Model, prediction: Prediction) -> dict[str, Any]:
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
