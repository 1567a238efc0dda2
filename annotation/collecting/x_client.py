"""X's recent search, through Tweepy."""

from datetime import UTC, datetime, timedelta
from typing import Any

import requests
import tweepy
import urllib3
from django.conf import settings
from django.utils import timezone

from annotation.collecting.payloads import tweet_record
from annotation.collecting.terms import Page, TryLater
from annotation.collecting.transport import CarefulAdapter
from annotation.errors import Refused
from annotation.models import Collection, Search

TWEEPY_HOST = "https://api.twitter.com"
# X refuses a `since_id` older than the seven days that it searches.
SEARCHED_PERIOD = timedelta(days=7) - timedelta(minutes=1)
REFUSALS = {
    401: "X did not accept the token. Enter the current bearer token from X's developer console.",
    402: "The X account's balance is empty. Buy credits in X's developer console.",
    403: "X does not let this token search. Check in X's developer console that its app has access.",
}


class XAdapter(CarefulAdapter):
    """Adds the token here, out of sight of Tweepy, which would write it to its log."""

    def __init__(self, token: str) -> None:
        super().__init__()
        self.token = token

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        request = request.copy()
        request.headers["Authorization"] = f"Bearer {self.token}"
        request.url = str(request.url).replace(TWEEPY_HOST, settings.X_API_URL or TWEEPY_HOST, 1)
        response = super().send(request, *args, **options)
        if not response.ok:
            # An error may quote the request.
            response._content = response.content.replace(self.token.encode(), b"(the token)")
        return response


class XClient:
    def __init__(self, collection: Collection) -> None:
        self.client = tweepy.Client(return_type=dict)
        self.client.session.mount(TWEEPY_HOST, XAdapter(collection.token))

    def fetch(self, search: Search, size: int) -> Page:
        recent = search.since_at and timezone.now() - search.since_at < SEARCHED_PERIOD
        try:
            # Authors are not expanded: each would cost twice as much as a post.
            answer = self.client.search_recent_tweets(
                search.query,
                max_results=size,
                next_token=search.cursor or None,
                since_id=search.since_id if recent else None,
                tweet_fields=["created_at", "lang", "note_tweet"],
            )
        except tweepy.HTTPException as error:
            raise self.explain(error) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            never_sent = any(isinstance(cause, urllib3.exceptions.MaxRetryError) for cause in error.args)
            raise TryLater(
                "X could not be reached, or did not answer.", maybe_charged=not never_sent
            ) from None

        if "data" not in answer and "meta" not in answer:
            raise TryLater("X answered with an error instead of posts.")
        tweets = answer.get("data", [])
        cursor = answer.get("meta", {}).get("next_token", "")
        return Page([tweet_record(tweet) for tweet in tweets], tweets[0]["id"] if tweets else "", cursor)

    def explain(self, error: tweepy.HTTPException) -> Exception:
        status = error.response.status_code
        if status in REFUSALS:
            return Refused(REFUSALS[status])
        if status == 429 and "usagecap" in error.response.text.lower():
            return Refused("The X account has reached its usage cap. Raise it in X's developer console.")
        if status == 429:
            reset = error.reset_time and datetime.fromtimestamp(error.reset_time, UTC)
            return TryLater("X asks for a pause.", at=reset)
        if status >= 500:
            return TryLater(f"X has a fault of its own (error {status}).")
        reason = " ".join(error.api_messages)
        return Refused(f"X refused the search (error {status}): {reason[:300]}")
