"""Giving a reply the text of its parent, wherever in the file or the study that stands."""

from collections.abc import Callable
from itertools import islice
from tempfile import SpooledTemporaryFile

import orjson
from django.db import connection, transaction

from annotation.importing.records import Record
from annotation.models import Post, Study
from annotation.posts.identity import fingerprint, repeat_key

REPLIES_AT_ONCE = 1000
SET_CONTEXT = "UPDATE annotation_post SET context = %s, fingerprint = %s WHERE key = %s AND study_id = %s"


class Parents(SpooledTemporaryFile[bytes]):
    """The replies wait in a file, since a parent may come a million rows later."""

    def __init__(self, study: Study) -> None:
        super().__init__(max_size=2**20)
        self.study = study
        self.keys_by_alias: dict[str, str] = {}

    def remember(self, key: str, record: Record) -> None:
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
                cursor.executemany(
                    SET_CONTEXT,
                    found,
                )
