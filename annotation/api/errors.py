from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import Conflict, Refused


def explain_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=409 if isinstance(error, Conflict) else 400)
    return exception_handler(error, context)
