from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.exporting.actions import Download


def attachment(download: Download) -> StreamingHttpResponse:
    """If the stream fails, the server drops the connection, and the client sees a broken download."""
    disposition = content_disposition_header(as_attachment=True, filename=download.name)
    return StreamingHttpResponse(
        download.blocks, content_type=download.content_type, headers={"Content-Disposition": disposition}
    )
