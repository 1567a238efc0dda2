"""Accounts belong to the site, not to a study."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Member


def plain_username(typed: str) -> str:
    return User.normalize_username(typed).strip().lower()


def attempted_username(request: Any, credentials: dict[str, Any] | None) -> str:
    """Failed sign-ins count together however the name is spelled."""
    return plain_username((credentials or request.POST).get("username") or "")


def sign_out_everywhere(user: User) -> None:
    keys = [
        session.session_key
        for session in Session.objects.iterator()
        if session.get_decoded().get("_auth_user_id") == str(user.id)
    ]
    Session.objects.filter(session_key__in=keys).delete()
    user.api_tokens.all().delete()


def reset_link_for(user: User) -> str:
    """A link that works once, for a day."""
    encoded_id = urlsafe_base64_encode(str(user.id).encode())
    return reverse("password-reset", args=[encoded_id, default_token_generator.make_token(user)])


def issue_reset_link(*, member: Member, by: Member) -> str:
    user, admin = member.user, by.user
    if user is None or admin is None:
        raise Refused(f"{member.name} has no account.")
    # The link opens the whole account, so it must not reach further than the admin already can.
    administered = {own.study_id for own in admin.memberships.all() if own.is_admin}
    elsewhere = user.memberships.filter(removed_at=None).exclude(study__in=administered)
    if not admin.is_superuser and (user.is_superuser or elsewhere.exists()):
        raise Refused(f"{member.name} also works outside your studies. Ask a site admin for this link.")
    log_action(member.study, by, f"Made a password link for {member.name}")
    return reset_link_for(user)
