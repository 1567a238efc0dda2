"""Signing in through an OpenID Connect provider. Imported only when XENOWEB_OIDC_ISSUER is set."""

import logging
import secrets
from datetime import timedelta
from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousOperation
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.utils import import_from_settings
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from annotation.access import signed_in_user
from annotation.errors import Refused
from annotation.models import Identity
from annotation.pages import full_url
from annotation.people.account_views import PASSWORD_BACKEND

LIBRARY_SETTINGS = {
    "OIDC_AUTHENTICATION_CALLBACK_URL": "oidc-callback",
    "OIDC_RP_SCOPES": "openid profile",
    "OIDC_RP_SIGN_ALGO": "RS256",
    "OIDC_TOKEN_USE_BASIC_AUTH": True,
    "OIDC_USE_PKCE": True,
    "OIDC_TIMEOUT": 10,
    # Asked of the provider when someone signs in, so that passwords work while it is down.
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "",
    "OIDC_OP_TOKEN_ENDPOINT": "",
    "OIDC_OP_USER_ENDPOINT": "",
    "OIDC_OP_JWKS_ENDPOINT": "",
}
CLOCKS_MAY_DIFFER = timedelta(minutes=2)
# In the session, while a signed-in person is adding the provider to their account.
LINKING = "oidc_linking"
# KeyError is an answer that lacks a required part.
PROVIDER_FAULTS = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError)
FAILED = _(
    "Signing in through your institution did not work. Try again, and tell your admin if it keeps failing."
)

logger = logging.getLogger(__name__)


@cache
def provider() -> dict[str, Any]:
    address = f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration"
    response = requests.get(address, timeout=Configured.get_settings("OIDC_TIMEOUT"))
    response.raise_for_status()
    found = response.json()
    if found["issuer"].rstrip("/") != settings.OIDC_ISSUER.rstrip("/"):
        raise SuspiciousOperation(f"The provider calls itself {found['issuer']}, unlike XENOWEB_OIDC_ISSUER.")
    return found


def callback_address(request: HttpRequest) -> dict[str, str]:
    return {"redirect_uri": full_url(request, reverse("oidc-callback"))}


class Configured:
    @staticmethod
    def get_settings(name: str, *default: Any) -> Any:
        return LIBRARY_SETTINGS[name] if name in LIBRARY_SETTINGS else import_from_settings(name, *default)


class Backend(Configured, OIDCAuthenticationBackend):
    """Finds accounts by the provider's subject alone, so a look-alike name or address opens nothing."""

    def authenticate(self, request: HttpRequest, *, nonce: str, code_verifier: str) -> User:
        self.OIDC_OP_TOKEN_ENDPOINT = provider()["token_endpoint"]
        self.OIDC_OP_JWKS_ENDPOINT = provider()["jwks_uri"]
        self.OIDC_OP_USER_ENDPOINT = provider().get("userinfo_endpoint")
        user = super().authenticate(request, nonce=nonce, code_verifier=code_verifier)
        # Returning None would count as a wrong password, against everyone at the same address.
        if user is None:
            raise Refused(FAILED)
        return user

    def get_token(self, payload: dict[str, Any]) -> dict[str, Any]:
        return super().get_token(payload | callback_address(self.request))

    def get_payload_data(self, token: str, key: Any) -> dict[str, Any]:
        # The library's own check allows for no difference between the two clocks.
        return jwt.decode(
            token,
            key,
            algorithms=[self.OIDC_RP_SIGN_ALGO],
            audience=self.OIDC_RP_CLIENT_ID,
            issuer=provider()["issuer"],
            leeway=CLOCKS_MAY_DIFFER,
            options={"require": ["exp", "sub"]},
        )

    def verify_token(self, token: str, **kwargs: Any) -> dict[str, Any]:
        claims = super().verify_token(token, **kwargs)
        if claims.get("azp", self.OIDC_RP_CLIENT_ID) != self.OIDC_RP_CLIENT_ID or not claims["sub"]:
            raise SuspiciousOperation("The token was issued to another client, or has no subject.")
        return claims

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        issuer, subject = payload["iss"], payload["sub"]
        if self.request.session.pop(LINKING, False):
            user = link(user=signed_in_user(self.request), issuer=issuer, subject=subject)
            messages.success(self.request, _("You can now sign in through your institution."))
            return user
        if known := Identity.objects.filter(issuer=issuer, subject=subject).first():
            return known.user
        profile = payload
        if "name" not in profile and self.OIDC_OP_USER_ENDPOINT:
            try:
                profile = self.get_userinfo(access_token, id_token, payload)
            except PROVIDER_FAULTS as fault:
                # It would only have given a name, which the person can type.
                logger.warning("The OpenID Connect provider gave no profile: %r", fault)
        name = profile.get("name") or profile.get("preferred_username") or ""
        return create_account(name=name, issuer=issuer, subject=subject)


@transaction.atomic
def create_account(*, name: str, issuer: str, subject: str) -> User:
    """It has no password, and no study until it accepts an invitation."""
    user = User.objects.create_user(f"member-{secrets.token_hex(6)}", first_name=name[:150])
    return link(user=user, issuer=issuer, subject=subject)


def link(*, user: User, issuer: str, subject: str) -> User:
    identity = Identity.objects.get_or_create(issuer=issuer, subject=subject, defaults={"user": user})[0]
    if identity.user != user:
        raise Refused(_("That account at your institution already opens another Xenoweb account."))
    return user


class Start(Configured, OIDCAuthenticationRequestView):
    """GET signs in. POST, which another site cannot forge, links the provider to the signed-in account."""

    http_method_names = ["get", "post"]

    def get(self, request: HttpRequest) -> HttpResponse:
        request.session[LINKING] = request.method == "POST" and request.user.is_authenticated
        try:
            self.OIDC_OP_AUTH_ENDPOINT = provider()["authorization_endpoint"]
        except PROVIDER_FAULTS as fault:
            logger.warning("The OpenID Connect provider cannot be used: %r", fault)
            return turned_back(request, FAILED)
        return super().get(request)

    post = get

    def get_extra_params(self, request: HttpRequest) -> dict[str, str]:
        # On a shared computer, the provider may still remember somebody else.
        return callback_address(request) | ({"prompt": "login"} if request.session[LINKING] else {})


class Callback(Configured, OIDCAuthenticationCallbackView):
    def get(self, request: HttpRequest) -> HttpResponse:
        try:
            # The library would sign the person out, even one who only cancelled a link.
            if "error" in request.GET:
                raise SuspiciousOperation(request.GET["error"])
            return super().get(request)
        except Refused as refusal:
            return turned_back(request, refusal.args[0])
        except PROVIDER_FAULTS as fault:
            logger.warning("An OpenID Connect sign-in failed: %r", fault)
            return self.login_failure()

    def login_success(self) -> HttpResponse:
        # The session then needs nothing from this module.
        self.user.backend = PASSWORD_BACKEND
        return super().login_success()

    def login_failure(self) -> HttpResponse:
        return turned_back(self.request, FAILED)


def turned_back(request: HttpRequest, reason: Any) -> HttpResponse:
    messages.error(request, str(reason))
    if request.user.is_authenticated:
        return redirect("account")
    wanted = request.session.get("oidc_login_next")
    return redirect(reverse("sign-in", query={"next": wanted} if wanted else None))


urlpatterns = [
    path("oidc/sign-in/", Start.as_view(), name="oidc-sign-in"),
    path("oidc/callback/", Callback.as_view(), name="oidc-callback"),
]
