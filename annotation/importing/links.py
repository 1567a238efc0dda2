"""Links between posts. Either end may come first, so they are made once the whole file is read."""

from array import array
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from tempfile import SpooledTemporaryFile

import orjson
from django.db import connection, transaction

from annotation.importing.records import Record
from annotation.models import Post, Study
from annotation.posts.copies import link_copies
from annotation.posts.identity import fingerprint, repeat_key

REPLIES_AT_ONCE = 1000
SET_CONTEXT = "UPDATE annotation_post SET context = %s, fingerprint = %s WHERE key = %s AND study_id = %s"


class Parents(SpooledTemporaryFile[bytes]):
    """Gives a reply the text of its parent. The replies wait in a file, since there may be millions."""

    def __init__(self, study: Study) -> None:
        super().__init__(max_size=2**20)
        self.study = study
        self.keys_by_alias: dict[str, str] = {}

    def remember(self, records: dict[str, Record]) -> None:
        for key, record in records.items():
            if record.alias:
                self.keys_by_alias[record.alias] = key
            if record.parent_id and not record.context:
                self.write(orjson.dumps([key, record.parent_id], option=orjson.OPT_APPEND_NEWLINE))

    def make_contexts(self, report: Callable[[], None]) -> None:
        self.seek(0)
        while replies := list(map(orjson.loads, islice(self, REPLIES_AT_ONCE))):
            parents = {key: self.keys_by_alias.get(parent) or repeat_key(parent) for key, parent in replies}
            posts = Post.objects.filter(study=self.study, key__in=[*parents, *parents.values()])
            texts = dict(posts.values_list("key", "text"))
            found = [
                (texts[parent], fingerprint(texts[key], texts[parent]), key, self.study.id)
                for key, parent in parents.items()
                if texts.get(parent) and parent != key
            ]
            with transaction.atomic(), connection.cursor() as cursor:
                report()
                cursor.executemany(SET_CONTEXT, found)


class Copies:
    """Restores which posts of an export were near-copies of which."""

    def __init__(self) -> None:
        # Arrays keep a million posts in a few megabytes.
        self.numbers, self.post_ids = array("q"), array("q")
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
            [(copy, post_id) for number, post_id in originals for copy in self.copy_ids.get(number, ())]
        )
