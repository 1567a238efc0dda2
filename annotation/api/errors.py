from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import Conflict, Refused

ERRORS = {
    "400": "Refused. The cause is in `detail`, or under a field's name.",
    "401": "No valid token or session.",
    "403": "This needs another role.",
    "404": "There is no such thing in your studies.",
    "409": "It has changed since you saw it.",
}


def explain_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=409 if isinstance(error, Conflict) else 400)
    if isinstance(error, RequestDataTooBig | RecursionError):
        return Response({"detail": "The request is over 2.5 MB, or nested too deeply."}, status=400)
    return exception_handler(error, context)


def document_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Any endpoint can give these answers, so the schema gets them here and not view by view."""
    body = {"application/json": {"schema": {"type": "object", "properties": {"detail": {"type": "string"}}}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in ERRORS.items():
                operation["responses"].setdefault(status, {"description": meaning, "content": body})
    return result
