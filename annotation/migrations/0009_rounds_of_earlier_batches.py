"""Release 0.1.0 kept batches but no rounds. Its log and its imports say what each round drew from."""

import re
import zlib
from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Max, Q

MADE = re.compile(r"Made batches (\d+) to (\d+)")
# After one of these, it is no longer known which posts were free.
TAKEN_BACK = Q(action__regex=r"^Took back [1-9]")
UNDONE = Q(action__startswith="Undid the import")
ERASED = Q(action__regex=r"^Erased the text of (post|[1-9])")
IN_POOL = 128


def add_rounds(apps: Any, schema_editor: Any) -> None:
    draws, frames = apps.get_model("annotation", "Draw"), apps.get_model("annotation", "StoredFrame")
    for study in apps.get_model("annotation", "Study").objects.filter(rounds=None):
        rounds = rounds_in(study)
        handed_out: set[int] = set()
        for number, (batches, at_random) in enumerate(rounds, 1):
            first = batches[0]
            pool = None
            if is_recoverable(study, first, rounds[-1][0][0]):
                ids, pool, could_be_drawn = pool_before(apps, study, first, handed_out)
                pool = pool if at_random.keys() <= pool else None
            entry = study.rounds.create(
                number=number,
                created_at=first.created_at,
                strategy=first.strategy,
                pool_size=pool and len(pool),
            )
            study.batches.filter(id__in=[batch.id for batch in batches]).update(round=entry)
            rate = sum(at_random.values()) / len(pool) if pool else None
            by_chance = {"rule": "random" if pool else "unrecorded", "probability": rate}
            draws.objects.bulk_create(
                draws(round=entry, post_id=post_id, **(by_chance if drawn else {"rule": first.strategy}))
                for post_id, drawn in at_random.items()
            )
            if rate:
                codes = packed(ids, could_be_drawn)
                frames.objects.create(round=entry, first_post_id=ids[0], codes=codes, rates=[rate])
            handed_out |= at_random.keys()


def rounds_in(study: Any) -> list[tuple[list[Any], dict[int, bool]]]:
    """Each round's batches, and for each of its posts whether it was drawn at random."""
    lines = study.events.filter(action__startswith="Made batches").values_list("action", flat=True)
    made_with = {
        number: int(found[1])
        for found in map(MADE.fullmatch, lines)
        if found
        for number in range(int(found[1]), int(found[2]) + 1)
    }
    batches: dict[int, list[Any]] = defaultdict(list)
    posts: dict[int, dict[int, bool]] = defaultdict(dict)
    last_round_of: dict[int, int] = {}
    for batch in study.batches.order_by("number"):
        own = dict(batch.assignments.filter(gold_label="").values_list("post", "drawn_at_random"))
        # A batch that the log does not name holds posts that were moved from another.
        moved_from = next((last_round_of[post_id] for post_id in own if post_id in last_round_of), None)
        key = made_with.get(batch.number) or moved_from or batch.number
        batches[key].append(batch)
        posts[key] |= own
        last_round_of |= dict.fromkeys(own, key)
    return [(batches[key], posts[key]) for key in sorted(batches) if posts[key]]


def is_recoverable(study: Any, first: Any, first_of_last_round: Any) -> bool:
    """A later round deletes what was taken back from an earlier one, and undoing an import deletes posts."""
    events = study.events
    return not (
        events.filter(TAKEN_BACK, created_at__lt=first_of_last_round.created_at).exists()
        or events.filter(UNDONE).exists()
        or study.imports.filter(erased_count__gt=0, created_at__lt=first.created_at).exists()
        or events.filter(ERASED, created_at__lt=first.created_at).exists()
    )


def pool_before(
    apps: Any, study: Any, first: Any, handed_out: set[int]
) -> tuple[list[int], set[int], set[int]]:
    """The posts of the time, those that could be dealt, and those with their near-copies of today."""
    before = study.imports.filter(created_at__lt=first.created_at)
    last = before.aggregate(
        post=Max("last_post_id", default=0),
        label=Max("last_label_id", default=0),
        decision=Max("last_decision_id", default=0),
    )
    posts = apps.get_model("annotation", "Post").objects.filter(study=study, id__lte=last["post"])
    taken = set(posts.exclude(imported_label="").values_list("id", flat=True))
    for later in study.imports.filter(created_at__gte=first.created_at):
        taken -= set(later.labelled_posts)
    labels = apps.get_model("annotation", "Label").objects.filter(study=study, id__lte=last["label"])
    decisions = apps.get_model("annotation", "Decision").objects.filter(study=study, id__lte=last["decision"])
    taken.update(
        handed_out,
        labels.exclude(value__in=["skip", "undo"]).values_list("post", flat=True),
        decisions.values_list("post", flat=True),
    )
    # Near-copies were then told by what is now the split key.
    rows = list(posts.order_by("id").values_list("id", "split_key", "fingerprint"))
    seen = {key for post_id, key, _ in rows if post_id in taken}
    pool, fingerprints = set(), set()
    for post_id, key, fingerprint in rows:
        if key not in seen:
            seen.add(key)
            pool.add(post_id)
            fingerprints.add(fingerprint)
    return [row[0] for row in rows], pool, {row[0] for row in rows if row[2] in fingerprints}


def packed(ids: list[int], could_be_drawn: set[int]) -> bytes:
    span = ids[-1] - ids[0] + 1
    planes = bytearray(2 * span)
    for post_id in ids:
        planes[post_id - ids[0]] = 1
        planes[span + post_id - ids[0]] = IN_POOL * (post_id in could_be_drawn)
    return zlib.compress(planes)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_encrypted_tokens")]

    operations = [migrations.RunPython(add_rounds)]
