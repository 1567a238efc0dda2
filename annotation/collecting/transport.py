"""The HTTP connections under the client libraries, which set too few limits of their own."""

import time
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, ReadTimeout, Response
from requests.adapters import HTTPAdapter

from annotation.collecting.servers import public_address
from annotation.errors import Refused

TIMEOUT_SECONDS = 30
MAX_ANSWER_BYTES = 10 * 2**20


class CarefulAdapter(HTTPAdapter):
    """Follows no redirect, and gives up on an answer that is too slow or too large."""

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        options["timeout"] = TIMEOUT_SECONDS
        response = super().send(request, *args, **options)
        with response:
            if response.is_redirect:
                raise Refused("The server points to another address, which was not followed. Check its name.")
            body = bytearray()
            while block := response.raw.read1(2**16, decode_content=True):
                body += block
                if len(body) > MAX_ANSWER_BYTES:
                    raise Refused("The server's answer is far too large to be a page of posts.")
                if time.monotonic() > deadline:
                    raise ReadTimeout
        response._content = bytes(body)
        return response


class PublicAdapter(CarefulAdapter):
    """Connects only to a public IP address, and still checks the certificate against the name."""

    def build_connection_pool_key_attributes(
        self, request: PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        target, options = super().build_connection_pool_key_attributes(request, verify, cert)
        name = target["host"]
        request.headers["Host"] = urlsplit(str(request.url)).netloc
        return target | {"host": public_address(name)}, options | {"server_hostname": name}
