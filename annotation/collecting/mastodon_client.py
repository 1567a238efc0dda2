"""A Mastodon server's hashtag timelines, through Mastodon.py."""

from datetime import UTC, datetime

import mastodon
import requests
from django.conf import settings

from annotation.collecting.payloads import status_record
from annotation.collecting.servers import clean_server
from annotation.collecting.terms import Page, TryLater
from annotation.collecting.transport import CarefulAdapter, PublicAdapter
from annotation.errors import Refused
from annotation.models import Collection, Search


class MastodonClient:
    def __init__(self, collection: Collection) -> None:
        # Checked again, since the operator may have stopped allowing it.
        self.server = clean_server(collection.server)
        session = requests.Session()
        adapter = CarefulAdapter() if self.server in settings.MASTODON_SERVERS else PublicAdapter()
        session.mount("https://", adapter)
        session.mount("http://", adapter)
        self.client = mastodon.Mastodon(
            api_base_url=self.server, session=session, ratelimit_method="throw", user_agent="Xenoweb"
        )

    def fetch(self, search: Search, size: int) -> Page:
        try:
            statuses = self.client.timeline_hashtag(
                search.query, limit=size, max_id=search.cursor or None, since_id=search.since_id or None
            )
            records = [status_record(status) for status in statuses]
            ids = [str(status["id"]) for status in statuses]
        except mastodon.MastodonError as error:
            raise self.explain(error) from None
        except AttributeError, KeyError, TypeError:
            raise self.not_mastodon() from None
        # A short page is not the last one: servers drop hidden posts after counting.
        return Page(records, ids[0], ids[-1]) if ids else Page([], "", "")

    def explain(self, error: Exception) -> Exception:
        if isinstance(error.__context__, Refused):
            return error.__context__
        if isinstance(error, mastodon.MastodonRatelimitError):
            reset = self.client.ratelimit_reset
            return TryLater(
                f"{self.server} asks for a pause.", at=datetime.fromtimestamp(reset, UTC) if reset else None
            )
        if isinstance(error, mastodon.MastodonNetworkError | mastodon.MastodonServerError):
            return TryLater(f"{self.server} could not be reached, or did not answer.")
        if {401, 403, 422} & set(error.args[1:2]):
            return Refused(f"{self.server} shows hashtags only to its own members. Choose another server.")
        return self.not_mastodon()

    def not_mastodon(self) -> Refused:
        return Refused(f"{self.server} does not answer like a Mastodon server. Check its address.")
