from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Invitation, Member
from annotation.people.members import add_member
from annotation.people.secrets import hashed, new_secret

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(*, by: Member, roles: Sequence[str], group: str, name: str = "") -> str:
    """Returns the link's path, which cannot be shown again."""
    log_action(by.study, by, f"Invited {name or 'someone'} as {' and '.join(sorted(roles))}")
    return make_link(study=by.study, created_by=by, name=name, roles=list(roles), group=group)


@transaction.atomic
def invite_site_admin() -> str:
    # Links printed earlier may linger in a terminal or a log.
    Invitation.objects.filter(study=None).delete()
    return make_link()


def make_link(**fields: object) -> str:
    secret = new_secret()
    Invitation.objects.create(secret_hash=hashed(secret), expires_at=timezone.now() + LIFETIME, **fields)
    return reverse("join", args=[secret])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("id")


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(secret_hash=hashed(secret)).select_related("study").first()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use the invitation up. A new user is saved only if that succeeds."""
    used = open_invitations().filter(id=invitation.id).delete()[0]
    if not used:
        raise Refused(_("This link has already been used. Ask for a new one."))
    if invitation.study is None:
        user.is_superuser = True
    user.save()
    if study := invitation.study:
        member = add_member(study=study, user=user, roles=invitation.roles, group=invitation.group)
        log_action(study, member, f"Joined as {' and '.join(member.roles)}")


@transaction.atomic
def withdraw(*, invitation: Invitation, by: Member) -> None:
    invitation.delete()
    log_action(by.study, by, f"Withdrew the invitation for {invitation.name or 'someone'}")
