"""The web server behind `xenoweb start`."""

import sys
import warnings
from importlib import import_module
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from annotation.errors import Refused

# More than can be writing downloads and waiting for the model, so that a label always finds a free one.
THREADS = 24
MAX_REQUEST_BYTES = 2**30


def listen(host: str, port: int) -> Any:
    # WhiteNoise serves straight from the source folders, so there is no collected folder to find.
    warnings.filterwarnings("ignore", message="No directory at")
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"}
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    try:
        return waitress.create_server(
            application,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=500,
            # What a slow line has not taken yet waits in a temporary file, and does not hold a thread.
            outbuf_high_watermark=sys.maxsize,
            max_request_body_size=MAX_REQUEST_BYTES,
            **(proxy if settings.BEHIND_TLS else {}),
        )
    except (OSError, ValueError) as error:
        raise Refused(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error
