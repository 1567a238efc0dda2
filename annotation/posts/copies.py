from collections.abc import Sequence

from django.db import connection, transaction

from annotation.bulk import chunks, let_others_write

LINKED_AT_ONCE = 2000
LINK = """
    UPDATE annotation_post SET same_as_id = %s, status = 'duplicate',
        label = (SELECT original.label FROM annotation_post AS original WHERE original.id = %s)
    WHERE id = %s AND status = 'unlabelled'
"""


def link_copies(pairs: Sequence[tuple[int, int]]) -> None:
    """Make unlabelled near-copies follow their originals. A pair is (copy id, original id)."""
    for chunk in chunks(pairs, LINKED_AT_ONCE):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(LINK, [(original_id, original_id, copy_id) for copy_id, original_id in chunk])
        let_others_write()
