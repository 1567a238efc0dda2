import os
import shutil
import tempfile
from datetime import timedelta

import django
import pytest
from django.conf import settings
from hypothesis import settings as hypothesis_settings

from tests.support.servers import Postgres, require

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run only the database tests, on PostgreSQL.")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.getoption("numprocesses"):
        # This process only starts the workers, which would inherit its site instead of making their own.
        return
    home = tempfile.mkdtemp(prefix="xenoweb-tests-")
    config.add_cleanup(lambda: shutil.rmtree(home))
    # Never let the tests near a real site.
    for name in ("DATABASE_URL", "REDIS_URL", "XENOWEB_URL"):
        os.environ.pop(name, None)
    os.environ.update(XENOWEB_HOME=home, DJANGO_SETTINGS_MODULE="xenoweb.settings")
    # Playwright keeps an event loop running in the thread that the tests query from.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

    if config.getoption("postgres") and Postgres.installed():
        server = Postgres()
        config.add_cleanup(server.remove)
        os.environ["DATABASE_URL"] = server.new_database()
    else:
        # On disk, so that threads meet SQLite's real locks.
        settings.DATABASES["default"]["TEST"] = {"NAME": f"{home}/tests.sqlite3"}
    settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    # A heartbeat would wait a minute for the lock that a test's own transaction holds.
    settings.JOB_SILENCE = timedelta(hours=1)
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    django.setup()
    config.pluginmanager.import_plugin("tests.support.fixtures")


def pytest_collection_modifyitems(config, items):
    if config.getoption("postgres"):
        database_fixtures = {"db", "transactional_db"}
        items[:] = [
            item
            for item in items
            if database_fixtures & set(item.fixturenames) or item.get_closest_marker("django_db")
        ]


def pytest_runtest_setup(item):
    if item.config.getoption("postgres"):
        require(Postgres.installed(), "PostgreSQL")
