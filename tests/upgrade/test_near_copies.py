import json

import pytest

from annotation.posts.identity import fingerprint, split_key
from tests.support.site import Site

TEXTS = ["No more immigrants!", "No, more immigrants!", "RT @user: no more immigrants!"]
AS_RELEASED = f"""
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
apps = MigrationExecutor(connection).migrate([("annotation", "0002_former_names_and_families")]).apps
study = apps.get_model("annotation", "Study").objects.create(name="Study", last_post_id=3, post_count=3)
for number, text in enumerate({TEXTS!r}, start=1):
    state = dict(status="duplicate", same_as_id=1) if number > 1 else dict(status="final")
    apps.get_model("annotation", "Post").objects.create(
        study=study, key=text, text=text, fingerprint={split_key(TEXTS[0])}, label="xenophobic", **state
    )
"""
READ = """
import json
from annotation.models import Post
rows = Post.objects.order_by("id").values_list("status", "label", "same_as", "fingerprint", "split_key")
print(json.dumps(list(rows)))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_wrong_near_copy_is_unlinked_and_no_split_moves(database, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = Site(tmp_path, DATABASE_URL=url)
    site.python(AS_RELEASED)
    site.run("admin-link")
    states = [["final", "xenophobic", None], ["unlabelled", "", None], ["duplicate", "xenophobic", 1]]
    assert json.loads(site.python(READ)) == [
        [*state, fingerprint(text), split_key(TEXTS[0])] for state, text in zip(states, TEXTS, strict=True)
    ]
