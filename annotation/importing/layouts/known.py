"""The table of layouts. The first whose signs a row shows is its layout."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from annotation.exporting.columns import is_own
from annotation.importing.formats.table import Row
from annotation.importing.layouts import platforms, tools, x
from annotation.importing.layouts.shapes import Source, nested, object_in


class Layout(NamedTuple):
    name: str
    # Sets of names, separated by commas. A row has to have all the names of one set. A bar means "or".
    signs: str
    # For a role, its possible columns. The first that is there has it. Other roles go by their usual names.
    roles: Mapping[str, str] = {}
    platform: str = ""
    # Only where a row has to be put together.
    rows: Callable[[Row, Source], Iterator[Row]] | None = None
    # Nested columns that are worth keeping as fields.
    fields: str = ""


TWEET = {"text": "text", "id": "id", "date": "created_at", "context": "context", "parent": "parent_id"}
TWEET_FIELDS = (
    "place.full_name place.country geo.place_id public_metrics.retweet_count public_metrics.like_count"
)
ONLY_TWEETS_HAVE = (
    "id_str|edit_history_tweet_ids|edit_history_post_ids|__twarc|referenced_tweets|referenced_posts|"
    "note_tweet|note_post|retweeted_status|extended_tweet|retweetedTweet"
)
ANNOTATION = {
    "rater": "annotator",
    "seconds": "lead_time",
    "assisted": "saw_prediction",
    "final": "ground_truth",
}
CAPTURED = {
    "text": "text data.desc data.caption.text data.text data.body data.content data.title",
    "id": "id item_id",
    "date": "created_at data.createTime data.create_time data.taken_at data.created_at",
}

LAYOUTS = [
    Layout("Label Studio", "data annotations|completions|predictions", ANNOTATION, rows=tools.label_studio),
    Layout("Label Studio", "annotation_id lead_time", ANNOTATION, rows=tools.label_studio_flat),
    Layout(
        "Prodigy",
        "answer _input_hash|_task_hash",
        {"label": "label", "final": "reviewed"},
        rows=tools.prodigy,
    ),
    Layout("Zeeschuimer", "item_id source_platform data", TWEET | CAPTURED, rows=platforms.zeeschuimer),
    Layout(
        "twarc-csv",
        "__twarc.version, referenced_tweets.retweeted.id",
        TWEET | {"parent": "referenced_tweets.replied_to.id"},
        "x",
        x.twarc_csv,
        TWEET_FIELDS,
    ),
    Layout(
        "academictwitteR", "tweet_id sourcetweet_type", TWEET | {"id": "tweet_id"}, "x", x.academictwitter_csv
    ),
    Layout(
        "minet",
        "timestamp_utc local_time text",
        TWEET | {"date": "timestamp_utc", "parent": "to_tweetid"},
        "x",
    ),
    Layout(
        "X",
        f"{ONLY_TWEETS_HAVE} text|full_text|content, id rawContent, _type content date, rest_id legacy",
        TWEET,
        "x",
        x.tweets,
        TWEET_FIELDS,
    ),
    Layout("X", "data includes|matching_rules", TWEET, "x", x.page, TWEET_FIELDS),
    Layout(
        "Mastodon",
        "uri content spoiler_text",
        TWEET | {"id": "uri", "alias": "id", "parent": "in_reply_to_id"},
        "mastodon",
        platforms.mastodon,
    ),
    Layout(
        "Bluesky",
        "uri cid record",
        {"text": "record.text", "id": "uri", "date": "record.createdAt", "language": "record.langs"}
        | {"context": "context", "parent": "record.reply.parent.uri"},
        "bluesky",
        platforms.bluesky,
    ),
    Layout(
        "Reddit",
        "title selftext, body created_utc|subreddit|link_id",
        TWEET | {"date": "created_utc"},
        "reddit",
        platforms.reddit,
    ),
    Layout(
        "Telegram", "type id messages", TWEET | {"date": "date_unixtime date"}, "telegram", platforms.telegram
    ),
    Layout(
        "LeWiDi",
        "annotators annotations",
        {"rater": "annotator", "label": "annotation"},
        rows=tools.paired_lists,
    ),
    Layout("", "answer label|accept", {"final": "reviewed"}, rows=tools.prodigy),
    Layout(
        "",
        "labels|annotations",
        {"seconds": "seconds", "assisted": "model_visible"},
        rows=tools.listed_labels,
    ),
    Layout("", "id text label", rows=tools.doccano),
]
XENOWEB = Layout("Xenoweb", "", tools.OWN_ROLES | {"whole": tools.WHOLE}, rows=tools.xenoweb)
NO_LAYOUT = Layout("", "")
NOTICE = Layout("X", "", rows=x.notice)
# What a stream or a search of X writes between posts.
NOTICE_KEYS = {
    *("limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("meta", "errors", "__twarc", "noteTweet"),
}
# An object with a post under this name is of that post's layout: X's archive, a Bluesky feed, Reddit's API.
WRAPPERS = {"tweet": "X", "post": "Bluesky", "data": "Reddit"}


def layout_of_table(columns: Iterable[str]) -> Layout:
    row = dict.fromkeys(columns)
    as_object = layout_of(row | nested(row))
    return as_object if as_object.platform else layout_of(row)


def layout_of(item: Row) -> Layout:
    if is_own(object_in(item.get("data")) or item) and "annotation_id" not in item:
        return XENOWEB
    if (found := layout_with(tuple(item))) is not NO_LAYOUT:
        return found
    for name in WRAPPERS.keys() & item.keys():
        if isinstance(item[name], dict) and (found := layout_with(tuple(item[name]))).name == WRAPPERS[name]:
            return found
    return NOTICE if item and item.keys() <= NOTICE_KEYS else NO_LAYOUT


@lru_cache(maxsize=1000)
def layout_with(names: Collection[str]) -> Layout:
    present = set(names)
    for layout in LAYOUTS:
        for signs in layout.signs.split(","):
            if all(present.intersection(sign.split("|")) for sign in signs.split()):
                return layout
    return NO_LAYOUT
