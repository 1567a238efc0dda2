"""Restoring which posts of an export were near-copies of which."""

from array import array
from collections import defaultdict

from django.db import transaction
from django.db.models import OuterRef, Subquery

from annotation.bulk import let_others_write
from annotation.importing.records import Record
from annotation.models import Post, Status

ORIGINALS_AT_ONCE = 50


class Copies:
    """An original may come after its copies, so they are linked once the whole file is read."""

    def __init__(self) -> None:
        # Arrays keep a million posts in a few megabytes.
        self.numbers = array("q")
        self.post_ids = array("q")
        self.copy_ids: dict[int, list[int]] = defaultdict(list)

    def remember(self, record: Record, post_id: int, is_new: bool) -> None:
        if record.copy_of is None and record.number is not None:
            self.numbers.append(record.number)
            self.post_ids.append(post_id)
        elif record.copy_of is not None and is_new:
            self.copy_ids[record.copy_of].append(post_id)

    def link(self) -> None:
        pairs = zip(self.numbers, self.post_ids, strict=True)
        groups = [(post_id, self.copy_ids[number]) for number, post_id in pairs if number in self.copy_ids]
        original_label = Subquery(Post.objects.filter(id=OuterRef("same_as")).values("label"))
        for start in range(0, len(groups), ORIGINALS_AT_ONCE):
            with transaction.atomic():
                for original_id, copy_ids in groups[start : start + ORIGINALS_AT_ONCE]:
                    copies = Post.objects.filter(id__in=copy_ids, status=Status.UNLABELLED)
                    copies.update(same_as=original_id)
                    copies.update(status=Status.DUPLICATE, label=original_label)
            let_others_write()
