"""Posts from X, as its API, twarc, snscrape and its archive write them."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.importing.formats.table import Row

TEXT_KEYS = ("full_text", "rawContent", "content", "text")
SIGNS_OF_A_TWEET = {
    *("id_str", "edit_history_tweet_ids", "__twarc", "referenced_tweets", "note_tweet", "note_post"),
    *("conversation_id", "retweeted_status", "extended_tweet", "retweetedTweet", "rawContent"),
}
# What a stream or a search writes between posts.
NOTICE_KEYS = {
    *("limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("meta", "errors", "__twarc"),
}


def inner(item: Any, *path: str) -> Any:
    """The value at the end of a path, or None if the JSON has another shape."""
    for key in path:
        item = item.get(key) if isinstance(item, dict) else None
    return item


def objects_in(value: Any) -> list[Row]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def is_tweet(item: Row) -> bool:
    if item.keys().isdisjoint(TEXT_KEYS):
        return False
    return not SIGNS_OF_A_TWEET.isdisjoint(item) or str(item.get("_type")).endswith("twitter.Tweet")


def is_page(item: Row) -> bool:
    signs = "includes" in item or "matching_rules" in item or inner(item, "meta", "result_count") is not None
    return "data" in item and (signs or any(map(is_tweet, objects_in(item["data"])[:1])))


def page_rows(page: Row) -> Iterator[Row]:
    included = {str(tweet.get("id")): tweet for tweet in objects_in(inner(page, "includes", "tweets"))}
    for tweet in objects_in(page["data"]):
        yield tweet_row(tweet, included)


def tweet_row(item: Row, included: Mapping[str, Row]) -> Row:
    tweet = original_of(item, included)
    texts = (
        inner(tweet, "note_tweet", "text"),
        inner(tweet, "note_post", "text"),
        inner(tweet, "extended_tweet", "full_text"),
        *(tweet.get(key) for key in TEXT_KEYS),
    )
    # Researchers add their labels beside the tweet's own fields.
    added = {key: value for key, value in item.items() if not isinstance(value, dict)}
    for key in (*TEXT_KEYS, "id_str", "date"):
        added.pop(key, None)
    return added | {
        "id": tweet.get("id_str") or tweet.get("id"),
        "text": next(filter(None, texts), ""),
        "created_at": tweet.get("created_at") or tweet.get("date"),
        "lang": tweet.get("lang"),
        "platform": "x",
    }


def original_of(tweet: Row, included: Mapping[str, Row]) -> Row:
    """A retweet whose original is not in the file stays as it is, since its text may be cut short."""
    for key in ("retweeted_status", "retweetedTweet"):
        if isinstance(tweet.get(key), dict):
            return tweet[key]
    for reference in objects_in(tweet.get("referenced_tweets")):
        if reference.get("type") == "retweeted":
            return reference if "text" in reference else included.get(str(reference.get("id")), tweet)
    return tweet


def twarc_csv_row(row: Row) -> Row:
    """twarc-csv writes line breaks as two characters, and gives a retweet its original's text."""
    row = {name.lower(): cell for name, cell in row.items()}
    text = str(row.get("text") or "").replace("\\n", "\n")
    original_id = None if text.startswith("RT @") else row.get("referenced_tweets.retweeted.id")
    return row | {"text": text, "id": original_id or row.get("id"), "platform": "x"}
