"""Which language a request is answered in. See docs/languages.md."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.utils.translation import gettext_noop, ngettext_lazy

# Every other route answers in English, so that no page is half translated,
# and no export, API value or line of the Log depends on whose browser asked.
TRANSLATED_ROUTES = {
    *("sign-in", "sign-out", "join", "password-reset", "oidc-sign-in", "oidc-callback", "language"),
    *("home", "study", "account", "tokens", "token-revoke", "guidelines", "guidelines-version"),
    *("label", "my-labels", "label-change", "review", "review-queue", "review-cards"),
    *("posts", "post", "explanation", "meeting"),
    # The pages show the refusals of these.
    *("api-labels", "api-decisions"),
}

# Django's own messages that these pages show. Marked here, they join our catalogue, which says "tú".
REWORDED = (
    gettext_noop("Your old password was entered incorrectly. Please enter it again."),
    gettext_noop("Enter the same password as before, for verification."),
    gettext_noop("Your password can’t be a commonly used password."),
    ngettext_lazy(
        "Your password must contain at least %(min_length)d character.",
        "Your password must contain at least %(min_length)d characters.",
    ),
    gettext_noop(
        "Enter a valid username. This value may contain only letters, numbers, and @/./+/-/_ characters."
    ),
)


class LanguageMiddleware(LocaleMiddleware):
    """Django finds the person's language: the one that they chose, or else their browser's."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        if request.resolver_match and request.resolver_match.url_name not in TRANSLATED_ROUTES:
            translation.activate(settings.LANGUAGE_CODE)

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        # The error pages are translated, whichever route led to them.
        translation.activate(request.LANGUAGE_CODE)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response = super().process_response(request, response)
        translation.deactivate()
        return response
