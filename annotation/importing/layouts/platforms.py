"""Putting the text together for Mastodon, Bluesky, Reddit, Telegram and what Zeeschuimer captures."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from annotation.importing.formats.table import Row
from annotation.importing.layouts import x
from annotation.importing.layouts.shapes import Source, inner, objects_in, without

LINE_BREAKS = dict.fromkeys(
    ("p", "blockquote", "pre", "ul", "ol", *(f"h{size}" for size in range(1, 7))), "\n\n"
)
BLUESKY_CONTEXTS = ("reply.parent.record.text", "embed.record.value.text", "embed.record.record.value.text")


def mastodon(item: Row, source: Source) -> Iterator[Row]:
    status = item["reblog"] if inner(item, "reblog.content") else item
    quoted = inner(status, "quote.quoted_status", "quote")
    # Reading a row decodes entities once more.
    text, context = (status_text(one).replace("&", "&amp;") for one in (status, quoted))
    yield without(item | status, "content spoiler_text reblog quote") | {"text": text, "context": context}


def status_text(status: Any) -> str:
    parser = PlainText()
    parser.feed(str(inner(status, "content") or ""))
    parser.close()
    # The content warning is part of what the author wrote.
    parts = [
        str(inner(status, "spoiler_text") or ""),
        re.sub("\n{3,}", "\n\n", "".join(parser.pieces)).strip(),
    ]
    return "\n\n".join(filter(None, parts))


class PlainText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.pieces.append("\n" if tag in ("br", "li") else LINE_BREAKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.pieces.append(LINE_BREAKS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def bluesky(item: Row, source: Source) -> Iterator[Row]:
    """A feed wraps each post, and has its parent beside it."""
    post = without(item, "post") | next(iter(objects_in(item.get("post"))), {})
    yield without(post, "reply embed labels cid indexedAt") | {"context": inner(post, *BLUESKY_CONTEXTS)}


def reddit(item: Row, source: Source) -> Iterator[Row]:
    post = next(iter(objects_in(item.get("data"))), item)
    parts = (post.get(name) for name in ("title", "selftext", "body"))
    text = "\n\n".join(str(part) for part in parts if part and part not in ("[removed]", "[deleted]"))
    parent = re.sub(r"^t\d_", "", str(post.get("parent_id") or ""))
    yield without(post, "title selftext body selftext_html body_html replies") | {
        "text": text,
        "parent_id": parent,
    }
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
