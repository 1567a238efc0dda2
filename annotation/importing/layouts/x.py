"""Putting a post from X together: its whole text, a retweet's original, and what it answers or quotes."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from annotation.errors import Refused
from annotation.importing.dates import Dates
from annotation.importing.formats.table import Row
from annotation.importing.layouts.shapes import Source, inner, object_in, objects_in, without

TEXTS = (
    *("note_tweet.note_tweet_results.result.text", "note_tweet.text", "note_post.text"),
    *("extended_tweet.full_text", "full_text", "rawContent", "content", "text", "tweet"),
)
RETWEETED = ("retweeted_status", "retweetedTweet", "retweeted_status_result.result")
QUOTED = ("quoted_status", "quotedTweet", "quoted_status_result.result")
USED_UP = " ".join(path.split(".")[0] for path in (*TEXTS, *RETWEETED, *QUOTED)) + (
    " id_str rest_id date entities extended_entities referenced_tweets referenced_posts __twarc truncated"
    " in_reply_to_status_id in_reply_to_status_id_str display_text_range edit_history_tweet_ids"
)
# In the archive's tweets.js. A reply starts there with the names that it answers, but not in note-tweet.js.
CUT_TEXT = re.compile(r"((?:@\w+ )*+)(.+)…(?: https://t\.co/\w+)*", re.DOTALL)
LINKS_AND_SPACES = re.compile(r"https?://\S+|\s")


def tweets(item: Row, source: Source) -> Iterator[Row]:
    row = tweet_row(item, source.tweets)
    yield row | {"text": whole_text(row, source)} if source.long_posts else row


def page(item: Row, source: Source) -> Iterator[Row]:
    """One answer of the API."""
    included = by_id(item.get("includes"))
    return (tweet_row(tweet, included) for tweet in objects_in(item.get("data")))


def notice(item: Row, source: Source) -> Iterator[Row]:
    if "noteTweet" in item:
        raise Refused("It holds only the text of long posts. Zip it together with tweets.js.")
    source.notes.add("Notices from X that hold no post were skipped", source.place)
    return iter(())


def by_id(includes: Any) -> dict[str, Row]:
    return {str(tweet.get("id")): tweet for tweet in objects_in(inner(includes, "tweets", "posts"))}


def unwrapped(item: Any) -> Row:
    """The archive and X's own pages wrap a tweet in further objects."""
    item = object_in(inner(item, "tweet")) or object_in(item)
    return without(item, "legacy") | item["legacy"] if isinstance(item.get("legacy"), dict) else item


def tweet_row(item: Row, included: Mapping[str, Row]) -> Row:
    """A retweet whose original is not in the file stays as it is, since its text may be cut short."""
    item = unwrapped(item)
    original = unwrapped(inner(item, *RETWEETED) or referred(item, "retweeted", included))
    tweet = original if inner(original, *TEXTS) else item
    parent = referred(tweet, "replied_to", included)
    context = inner(parent, *TEXTS) or inner(
        unwrapped(inner(tweet, *QUOTED) or referred(tweet, "quoted", included)), *TEXTS
    )
    # Researchers add their labels beside the tweet's own fields.
    return without(item | tweet, USED_UP) | {
        "id": inner(tweet, "id_str", "rest_id", "id"),
        "text": inner(tweet, *TEXTS) or "",
        "context": context,
        "parent_id": inner(parent, "id") or inner(tweet, "in_reply_to_status_id_str", "inReplyToTweetId"),
        "created_at": inner(tweet, "created_at", "date"),
        "lang": tweet.get("lang"),
    }


def referred(tweet: Row, kind: str, included: Mapping[str, Row]) -> Row:
    for reference in objects_in(inner(tweet, "referenced_tweets", "referenced_posts")):
        if reference.get("type") == kind:
            return reference if "text" in reference else included.get(str(reference.get("id")), reference)
    return {}


def twarc_csv(row: Row, source: Source) -> Iterator[Row]:
    """It escapes line breaks, or the whole text as JSON, and gives a retweet its original's text."""
    written = str(row.get("text") or "")
    text = written.replace("\\n", "\n")
    if written.startswith('"') and written.isascii() and "\\" in written.replace("\\n", ""):
        with suppress(ValueError):
            text = json.loads(written)
    original_id = None if text.startswith("RT @") else inner(row, "referenced_tweets.retweeted.id")
    yield row | {"text": text, "id": original_id or row.get("id")}


def academictwitter_csv(row: Row, source: Source) -> Iterator[Row]:
    other = row.get("sourcetweet_text")
    if row.get("sourcetweet_type") == "retweeted" and other:
        row, other = row | {"tweet_id": row.get("sourcetweet_id"), "text": other}, None
    yield without(row, "sourcetweet_text") | {"context": other}


def remember(item: Any, source: Source) -> None:
    """From the files beside the posts: academictwitteR's users_N.json, and the archive's long posts."""
    source.tweets = by_id(item)
    for entry in item if isinstance(item, list) else ():
        remember(entry, source)
    text = inner(item, "noteTweet.core.text")
    if isinstance(text, str) and (written := Dates().of(inner(item, "noteTweet.createdAt"))):
        source.long_posts[int(written.timestamp())].append(text)


def whole_text(row: Row, source: Source) -> Any:
    """The archive's two files share no id, and their times for one post can differ a little."""
    if (cut := CUT_TEXT.fullmatch(str(row["text"]))) and (written := Dates().of(row["created_at"])):
        names, start = cut[1], letters_of(cut[2])
        for apart in (0, -1, 1, -2, 2):
            for whole in source.long_posts.get(int(written.timestamp()) + apart, ()):
                if letters_of(whole).startswith((letters_of(names) + start, start)):
                    return whole if letters_of(whole).startswith(letters_of(names) + start) else names + whole
    return row["text"]


def letters_of(text: str) -> str:
    return LINKS_AND_SPACES.sub("", html.unescape(text))
