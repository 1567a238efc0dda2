"""Restoring which posts of an export were near-copies of which."""

from array import array
from collections import defaultdict

from annotation.importing.records import Record
from annotation.posts.copies import link_copies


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
        originals = zip(self.numbers, self.post_ids, strict=True)
        link_copies(
            [(copy_id, post_id) for number, post_id in originals for copy_id in self.copy_ids.get(number, ())]
        )
