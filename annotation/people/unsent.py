"""A form that comes after its sign-in has ended. What was typed is handed back, to be sent again."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.csrf import csrf_failure

Handler = Callable[[HttpRequest], HttpResponse]

# Swapped in like any success, and it stops a box that polls.
HTMX_STOP_POLLING = 286
# A shorter value is a choice or a number, which would only puzzle.
SHOWN_FROM = 40


def keep_unsent_forms(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        to_sign_in = response.get("Location", "").startswith(reverse("sign-in") + "?next=")
        if to_sign_in and (request.method == "POST" or "HX-Request" in request.headers):
            return unsent(request, status=401)
        return response

    return middleware


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again outdates every open form. One from another site must not be offered for sending."""
    if request.headers.get("Origin") in (
        f"{request.scheme}://{request.get_host()}",
        settings.PUBLIC_URL or "-",
    ):
        return unsent(request, status=403)
    return csrf_failure(request, reason)


def unsent(request: HttpRequest, status: int) -> HttpResponse:
    if "HX-Request" in request.headers:
        response = render(request, "people/signed_out.html", status=HTMX_STOP_POLLING)
        response["HX-Retarget"], response["HX-Reswap"], response["HX-Reselect"] = (
            "#signed-out",
            "innerHTML",
            "p",
        )
        return response
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {
        "fields": [(name, value) for name, value in fields if name != "csrfmiddlewaretoken"],
        "texts": [value for name, value in fields if len(value) >= SHOWN_FROM and "token" not in name],
        # A page cannot hold a file, and should not hold a password.
        "repeatable": not (request.FILES or any("password" in name for name, _ in fields)),
    }
    return render(request, "people/unsent.html", context, status=status)
