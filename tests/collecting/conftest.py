import pytest

from tests.collecting.services import FakeMastodon, FakeX


@pytest.fixture(autouse=True)
def x(settings, monkeypatch):
    """Every test here has it, so that none can reach the real X, or a proxy."""
    monkeypatch.setenv("no_proxy", "*")
    service = FakeX()
    settings.X_API_URL = service.url
    yield service
    service.stop()


@pytest.fixture
def mastodon(settings):
    service = FakeMastodon()
    settings.MASTODON_SERVERS = [service.url]
    yield service
    service.stop()
