"""Batches of release 0.1.0 become rounds. The migration runs on that release's own database."""

import json
import lzma
import sqlite3
from contextlib import closing

import pytest

from tests.support.site import Site
from tests.upgrade.make_fixtures import FIXTURES

ROUNDS = """
import json
from annotation.batches.census import Census
from annotation.batches.frame import Frame
from annotation.models import Round, StoredFrame
entry = Round.objects.get()
ids = Census(entry.study).ids
frames = [Frame.unpacked(row.codes, row.first_post_id, row.rates, ids) for row in StoredFrame.objects.all()]
print(json.dumps({
    "batches": entry.batches.count(),
    "draws": list(entry.draws.values_list("rule", "probability")),
    "pool": entry.pool_size,
    "frames": [int(frame.in_pool.sum()) for frame in frames],
}))
"""


@pytest.mark.parametrize("undone", [False, True])
def test_a_probability_is_recovered_or_marked_as_unrecorded(tmp_path, undone):
    (tmp_path / "home").mkdir()
    path = tmp_path / "home" / "xenoweb.sqlite3"
    path.write_bytes(lzma.decompress((FIXTURES / "0.1.0" / "database.sqlite3.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        query = "SELECT count(*) FROM annotation_post WHERE imported_label = '' AND same_as_id IS NULL"
        [(pool,)] = database.execute(query)
        if undone:
            database.execute(
                "UPDATE annotation_event SET action = 'Undid the import of “a.csv”' WHERE id = 1"
            )
    site = Site(tmp_path)
    site.run("admin-link")
    found = json.loads(site.python(ROUNDS))
    if undone:
        assert found == {"batches": 2, "draws": [["unrecorded", None]] * 12, "pool": None, "frames": []}
    else:
        assert found == {"batches": 2, "draws": [["random", 12 / pool]] * 12, "pool": pool, "frames": [pool]}
