"""Putting the text together for Mastodon, Bluesky, Reddit, Telegram and what Zeeschuimer captures."""

import html
import re
from collections.abc import Iterator
from typing import Any

from annotation.importing.cells import without_tags
from annotation.importing.formats.table import Row
from annotation.importing.layouts import x
from annotation.importing.layouts.shapes import Source, inner, object_in, objects_in, without

BLUESKY_CONTEXTS = ("reply.parent.record.text", "embed.record.value.text", "embed.record.record.value.text")


def mastodon(item: Row, source: Source) -> Iterator[Row]:
    status = item["reblog"] if inner(item, "reblog.content") else item
    quoted = inner(status, "quote.quoted_status", "quote")
    # Reading a row decodes entities once more.
    text, context = (status_text(one).replace("&", "&amp;") for one in (status, quoted))
    yield without(item | status, "content spoiler_text reblog quote") | {"text": text, "context": context}


def status_text(status: Any) -> str:
    # The content warning is part of what the author wrote.
    warning, content = (str(inner(status, part) or "") for part in ("spoiler_text", "content"))
    return "\n\n".join(filter(None, [warning, html.unescape(without_tags(content))]))


def bluesky(item: Row, source: Source) -> Iterator[Row]:
    """A feed wraps each post, and has its parent beside it. A thread has the replies there too."""
    post = without(item, "post") | object_in(item.get("post"))
    used_up = "reply embed labels cid indexedAt parent replies"
    yield without(post, used_up) | {"context": inner(post, *BLUESKY_CONTEXTS)}
    for other in objects_in(item.get("parent")) + objects_in(item.get("replies")):
        yield from bluesky(other, source)


def reddit(item: Row, source: Source) -> Iterator[Row]:
    post = object_in(item.get("data")) or item
    parts = (post.get(name) for name in ("title", "selftext", "body"))
    text = "\n\n".join(str(part) for part in parts if part and part not in ("[removed]", "[deleted]"))
    parent = re.sub(r"^t\d_", "", str(post.get("parent_id") or ""))
    used_up = "title selftext body selftext_html body_html replies"
    yield without(post, used_up) | {"text": text, "parent_id": parent}
    for reply in objects_in(inner(post, "replies.data.children")):
        yield from reddit(reply, source)


def telegram(chat: Row, source: Source) -> Iterator[Row]:
    """Message numbers start at 1 in every chat."""
    for message in objects_in(chat["messages"]):
        pieces = message["text"] if isinstance(message.get("text"), list) else [message.get("text")]
        text = "".join(
            str((piece.get("text") if isinstance(piece, dict) else piece) or "") for piece in pieces
        )
        own, parent = (f"{chat['id']}/{message.get(name)}" for name in ("id", "reply_to_message_id"))
        added = {"text": text, "id": own, "parent_id": parent * ("reply_to_message_id" in message)}
        yield without(message, "text_entities reply_to_message_id") | added | {"chat": chat.get("name")}


def zeeschuimer(item: Row, source: Source) -> Iterator[Row]:
    site = str(item["source_platform"]).split(".")[0].split("-")[0]
    captured = without(
        item, "id nav_index timestamp_collected source_platform source_url source_platform_url"
    )
    if site in ("twitter", "x"):
        yield without(captured, "data") | x.tweet_row(item["data"], {}) | {"platform": "x"}
    else:
        yield captured | {"platform": site}
