"""Each post's features, computed once for each feature version and kept in the database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django.db import transaction

from annotation.bulk import chunks
from annotation.errors import Refused
from annotation.jobs import runner
from annotation.models import Job, Post
from modeling import features
from modeling.site.models import StoredFeatures

if TYPE_CHECKING:
    from modeling.features import PostFeatures

Extract = Callable[[Sequence[str], str], list["PostFeatures"]]

CHUNK = 500
POSTS_IN_A_PART = 1000


@contextmanager
def language_models() -> Iterator[None]:
    """Turn a missing pipeline or encoder into a refusal. Also works as a decorator."""
    try:
        yield
    except features.MissingResource as missing:
        raise Refused(str(missing)) from missing


@language_models()
def current_feature_version(reader: str) -> str:
    return features.feature_version(reader)


@language_models()
def read_in_parts(job: Job, post_ids: Sequence[int], reader: str) -> None:
    """Have workers compute the features that the posts lack. If there are any, the job waits for them."""
    fetch_reader(job, reader)
    known = StoredFeatures.objects.filter(version=current_feature_version(reader)).values_list(
        "post", flat=True
    )
    read = {post_id for chunk in chunks(post_ids, CHUNK) for post_id in known.filter(post__in=chunk)}
    lacking = [post_id for post_id in post_ids if post_id not in read]
    if parts := [{"posts": run, "reader": reader} for run in chunks(lacking, POSTS_IN_A_PART)]:
        runner.wait_for_parts(job, kind="features", parts=parts, message="Reading the posts")


def fetch_reader(job: Job, reader: str) -> None:
    if size := features.download_size(reader):
        message = f"Downloading the language model, once only ({size / 1e6:.0f} MB)"
        runner.report(job, message)
        features.fetch(
            reader, lambda done, total: runner.report(job, f"{message}: {done / total:.0%}", done / total)
        )


def compute_part(part: Job) -> dict[str, Any]:
    for chunk in chunks(part.params["posts"], CHUNK):
        runner.report(part, "Reading posts")
        features_of(chunk, part.params["reader"])
    return {}


@language_models()
def features_of(
    post_ids: Sequence[int], reader: str, extract: Extract | None = None
) -> dict[int, PostFeatures]:
    """Features by post id, computing any that are not stored yet. Erased posts are left out."""
    version = current_feature_version(reader)
    found: dict[int, PostFeatures] = {}
    for chunk in chunks(post_ids, CHUNK):
        found |= stored(chunk, version)
        if lacking := [post_id for post_id in chunk if post_id not in found]:
            texts = dict(Post.objects.filter(id__in=lacking, erased=False).values_list("id", "text"))
            computed = dict(
                zip(texts, (extract or features.extract)(list(texts.values()), reader), strict=True)
            )
            store(computed, version)
            found |= computed
    return found


def stored(post_ids: Sequence[int], version: str) -> dict[int, PostFeatures]:
    rows = StoredFeatures.objects.filter(post__in=post_ids, version=version).values_list("post", "data")
    return {post_id: features.PostFeatures.from_bytes(data) for post_id, data in rows}


def store(computed: dict[int, PostFeatures], version: str) -> None:
    rows = [
        StoredFeatures(post_id=id_, version=version, data=post.to_bytes()) for id_, post in computed.items()
    ]
    with transaction.atomic():
        kept = hold_against_erasing(list(computed))
        StoredFeatures.objects.bulk_create(
            [row for row in rows if row.post_id in kept], ignore_conflicts=True
        )


def hold_against_erasing(post_ids: Sequence[int]) -> set[int]:
    """The posts that still have their text. None of them can be erased before the transaction ends."""
    posts = Post.objects.filter(id__in=post_ids, erased=False).order_by("id").select_for_update(no_key=True)
    return set(posts.values_list("id", flat=True))


def drop_features(post_ids: Sequence[int], **_: Any) -> None:
    StoredFeatures.objects.filter(post__in=post_ids).delete()
