"""A site that release 0.1.0 stored, with its model."""

import lzma

from tests.support.site import Site
from tests.upgrade.make_fixtures import FIXTURES


def test_a_released_model_still_shows_and_the_site_retrains_by_itself(tmp_path):
    (tmp_path / "home").mkdir()
    database = lzma.decompress((FIXTURES / "0.1.0" / "database.sqlite3.xz").read_bytes())
    (tmp_path / "home" / "xenoweb.sqlite3").write_bytes(database)
    site = Site(tmp_path)
    site.run("admin-link")
    assert site.python("from tests.modeling_site.upgraded import check; check()") == "checked\n"
