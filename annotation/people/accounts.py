"""Accounts belong to the site, not to a study."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.models import Session
from django.db import transaction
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


@transaction.atomic
def set_password(*, user: User, password: str | None) -> int:
    """Ends every other sign-in, and returns how many API tokens it revoked. None turns the password off."""
    user.set_password(password)
    user.save(update_fields=["password"])
    return user.api_tokens.all().delete()[0]


def issue_reset_link(*, member: Member, by: Member) -> str:
    """A link that works once, for a day, and only while its maker could make it again."""
    if member.user is None:
        raise Refused(f"{member.name} has no account.")
    if not may_reset(by, member.user):
        raise Refused(f"{member.name} also works outside your studies. Ask a site admin for this link.")
    log_action(member.study, by, f"Made a password link for {member.name}")
    token = f"{by.id}.{signer_for(by.id).make_token(member.user)}"
    return reverse("password-reset", args=[urlsafe_base64_encode(str(member.user.id).encode()), token])


def may_reset(admin: Member, user: User) -> bool:
    """The link opens the whole account, so it must not reach further than the admin already can."""
    if not (admin.user and admin.is_admin):
        return False
    administered = {own.study_id for own in admin.user.memberships.all() if own.is_admin}
    studies = set(user.memberships.filter(removed_at=None).values_list("study", flat=True))
    reaches_all = admin.user.is_superuser or (studies <= administered and not user.is_superuser)
    return admin.study_id in studies and reaches_all


def signer_for(admin_id: int) -> PasswordResetTokenGenerator:
    signer = PasswordResetTokenGenerator()
    signer.key_salt += f" by {admin_id}"
    return signer


class ResetTokens:
    """For Django's view, which checks a link when it is opened and again when the password is sent."""

    def check_token(self, user: User, token: str | None) -> bool:
        admin_id, _, signature = (token or "").partition(".")
        if not (admin_id.isdecimal() and len(admin_id) < 19):
            return False
        admin = Member.objects.filter(id=int(admin_id)).first()
        return bool(admin and signer_for(admin.id).check_token(user, signature) and may_reset(admin, user))
