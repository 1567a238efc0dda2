from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

Handler = Callable[[HttpRequest], HttpResponse]


def private_responses(get_response: Handler) -> Handler:
    """Let pages load only our own files, and keep study data out of caches on shared computers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def whose_page(get_response: Handler) -> Handler:
    """A page's scripts say whom it was made for. Someone else may have signed in since, in another tab."""

    def middleware(request: HttpRequest) -> HttpResponse:
        owner = request.headers.get("Page-Owner")
        if owner is None or owner == str(request.user.pk):
            return get_response(request)
        if not isinstance(request.user, User):
            return JsonResponse({"detail": _("You have been signed out.")}, status=401)
        name = request.user.first_name or request.user.username
        return JsonResponse({"detail": f"{name} is now signed in.", "signed_in": name}, status=403)

    return middleware
