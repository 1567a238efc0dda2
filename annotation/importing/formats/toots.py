"""Posts from Mastodon, as its API writes them."""

from html.parser import HTMLParser
from typing import Any

from annotation.importing.formats.table import Row
from annotation.importing.formats.tweets import inner


def is_status(item: Any) -> bool:
    return isinstance(inner(item, "content"), str) and item.keys() >= {"uri", "spoiler_text"}


def status_row(item: Row) -> Row:
    status = item["reblog"] if is_status(item.get("reblog")) else item
    # Researchers add their labels beside the post's own fields.
    added = {key: value for key, value in item.items() if key != "content" and not isinstance(value, dict)}
    return added | {
        "id": status.get("uri"),
        # Reading a row decodes entities once more.
        "text": status_text(status).replace("&", "&amp;"),
        "created_at": status.get("created_at"),
        "language": status.get("language"),
        "platform": "mastodon",
    }


def status_text(status: Any) -> str:
    parser = PlainText()
    parser.feed(status["content"])
    parser.close()
    # The content warning is part of what the author wrote.
    parts = [str(status.get("spoiler_text") or ""), "".join(parser.pieces).strip()]
    return "\n\n".join(filter(None, parts))


class PlainText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.pieces.append({"p": "\n\n", "br": "\n", "li": "\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)
