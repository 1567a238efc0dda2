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


# Of ten posts: two at random, of which one is then moved; then one picked by the model and one at random.
AS_RELEASED = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
executor, released = MigrationExecutor(connection), [("annotation", "0002_former_names_and_families")]
executor.migrate(released)
apps = executor.loader.project_state(released).apps
study = apps.get_model("annotation", "Study").objects.create(name="Study", last_post_id=10, post_count=10)
Post, Assignment = apps.get_model("annotation", "Post"), apps.get_model("annotation", "Assignment")
for number in range(10):
    Post.objects.create(study=study, key=number, text=number, fingerprint=number)
spans = {f"{end}_{table}_id": 0 for end in ("after", "last") for table in ("label", "decision")}
study.imports.create(name="posts.csv", summary={}, after_post_id=0, last_post_id=10, **spans)
batches = [("random", {1: True, 2: True}), ("random", {2: True}), ("likely", {3: False, 4: True})]
for number, (strategy, posts) in enumerate(batches, 1):
    expert = study.members.create(name=number)
    batch = study.batches.create(number=number, expert=expert, strategy=strategy)
    for post, at_random in posts.items():
        Assignment.objects.create(batch=batch, expert=expert, post_id=post, drawn_at_random=at_random)
    study.events.create(action="Moved 1 posts" if number == 2 else f"Made batches {number} to {number}")
"""
DRAWS = """
import json
from annotation.models import Batch, Draw
draws = Draw.objects.order_by("post").values_list("round__number", "rule", "probability")
print(json.dumps([list(Batch.objects.values_list("round__number", flat=True)), list(draws)]))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_moved_batch_joins_its_round_and_a_later_round_has_a_smaller_pool(database, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = Site(tmp_path, DATABASE_URL=url)
    site.python(AS_RELEASED)
    site.run("admin-link")
    rounds, draws = json.loads(site.python(DRAWS))
    assert rounds == [1, 1, 2]
    assert draws == [[1, "random", 0.2], [1, "random", 0.2], [2, "likely", None], [2, "random", 1 / 8]]
