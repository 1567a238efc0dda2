from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, Subquery

from annotation.bulk import chunks, let_others_write
from annotation.models import Post, Status

LINKED_AT_ONCE = 200


def link_copies(pairs: Sequence[tuple[int, int]]) -> None:
    """Make unlabelled near-copies follow their originals. A pair is (copy id, original id)."""
    original_label = Subquery(Post.objects.filter(id=OuterRef("same_as")).values("label"))
    for chunk in chunks(pairs, LINKED_AT_ONCE):
        copies = [Post(id=copy_id, same_as_id=original_id) for copy_id, original_id in chunk]
        still_free = Post.objects.filter(id__in=[copy.id for copy in copies], status=Status.UNLABELLED)
        with transaction.atomic():
            still_free.bulk_update(copies, ["same_as"])
            still_free.update(status=Status.DUPLICATE, label=original_label)
        let_others_write()
