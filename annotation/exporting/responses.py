from collections.abc import Iterator
from http import HTTPStatus

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.exporting.actions import Download

# Each holds one of the server's threads until it is written, and labels need the others.
MOST_AT_ONCE = 10
BUSY = "The site is writing many downloads just now. Try again in a minute."

being_written: list[Download] = []


def attachment(download: Download) -> StreamingHttpResponse:
    """If the stream fails, the server drops the connection, and the client sees a broken download."""
    if len(being_written) >= MOST_AT_ONCE:
        return StreamingHttpResponse(
            [BUSY], "text/plain", status=HTTPStatus.TOO_MANY_REQUESTS, headers={"Retry-After": "60"}
        )
    disposition = content_disposition_header(as_attachment=True, filename=download.name)
    return StreamingHttpResponse(
        counted_blocks(download), download.content_type, headers={"Content-Disposition": disposition}
    )


def counted_blocks(download: Download) -> Iterator[bytes]:
    being_written.append(download)
    try:
        yield from download.blocks
    finally:
        being_written.remove(download)
