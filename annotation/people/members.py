from collections.abc import Sequence
from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import NO_GROUP, Invitation, Member, Role, Study
from annotation.people.accounts import sign_out_everywhere

# Whoever starts a study can run it alone.
ROLE_NAMES = {
    "expert": gettext_lazy("expert"),
    "reviewer": gettext_lazy("reviewer"),
    "admin": gettext_lazy("admin"),
}
LEAD_ROLES = (Role.ADMIN, Role.REVIEWER)


def active_members(study: Study) -> QuerySet[Member]:
    return study.members.filter(user__isnull=False, removed_at=None).select_related("user")


def experts_of(study: Study) -> QuerySet[Member]:
    members = active_members(study)
    return members.filter(id__in=[member.id for member in members if member.is_expert])


@transaction.atomic
def add_member(*, study: Study, user: User, roles: Sequence[str], group: str = NO_GROUP) -> Member:
    """Add a person, or give more roles to one who is or was a member. One who has a group keeps it."""
    member = study.members.filter(user=user).first()
    if member is None:
        member = Member(study=study, user=user, name=unused_name(study, user.first_name or user.username))
    member.roles = [role.value for role in Role if role in roles or role in member.roles]
    if member.group == NO_GROUP:
        member.group = group_named(study, group)
    member.removed_at = None
    member.save()
    return member


@transaction.atomic
def change_member(*, member: Member, roles: Sequence[str], group: str, by: Member, name: str = "") -> Member:
    rename_member(member=member, name=name or member.name, by=by)
    group = group_named(member.study, group)
    if (set(roles), group) == (set(member.roles), member.group):
        return member
    member.roles = [role.value for role in Role if role in roles]
    member.group = group
    member.save()
    log_action(member.study, by, f"Made {member.name} {' and '.join(member.roles)} ({group})")
    settle_admin_rights(member, by)
    return member


@transaction.atomic
def rename_account(*, user: User, name: str) -> None:
    """Correct one's own name, in all one's studies."""
    for member in user.memberships.filter(removed_at=None):
        rename_member(member=member, name=name, by=member)
    User.objects.filter(id=user.id).update(first_name=name)


def rename_member(*, member: Member, name: str, by: Member) -> None:
    """In this study only. Call it in a transaction."""
    if name == member.name:
        return
    former_names = [*member.former_names, member.name]
    try:
        Member.objects.filter(id=member.id).update(name=name, former_names=former_names)
    except IntegrityError:
        taken = _("Someone else in the study is called %(name)s. Add a surname or an initial.")
        raise Conflict(taken % {"name": name}) from None
    log_action(member.study, by, f"Renamed {member.name} to {name}")
    member.name, member.former_names = name, former_names


@transaction.atomic
def remove_member(*, member: Member, by: Member) -> None:
    """End a person's access. Their labels stay."""
    if member == by:
        raise Refused("You cannot remove yourself. Ask another admin.")
    member.roles = []
    member.removed_at = timezone.now()
    member.save()
    log_action(member.study, by, f"Removed {member.name}")
    settle_admin_rights(member, by)
    # Every request checks the membership, so a sign-in that serves another study can stay.
    user = member.user
    if user and not (user.is_superuser or user.memberships.filter(removed_at=None).exists()):
        sign_out_everywhere(user)


def settle_admin_rights(member: Member, by: Member) -> None:
    if not any(other.is_admin for other in active_members(member.study)):
        raise Refused("A study needs an admin. Make someone else an admin first.")
    if not member.is_admin:
        # Or a former admin could come back through a link of their own.
        if invited := invited_by(member):
            log_action(member.study, by, f"Cancelled the invitations that {member.name} made for {invited}")
        Invitation.objects.filter(created_by=member).delete()


def invited_by(member: Member) -> str:
    """Whom their open invitations are for, in words."""
    waiting = Invitation.objects.filter(created_by=member, expires_at__gt=timezone.now()).order_by("id")
    return str(get_text_list([invitation.name or "someone unnamed" for invitation in waiting], "and"))


def unused_name(study: Study, name: str) -> str:
    taken = set(study.members.values_list("name", flat=True))
    numbered = (f"{name[:140]} ({number})" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def group_named(study: Study, name: str) -> str:
    """Spelled as the study already spells it, so that “Sociology” and “sociology” are one group."""
    known = {group.casefold(): group for group in study.members.values_list("group", flat=True)}
    name = " ".join(name.split()) or NO_GROUP
    return known.get(name.casefold(), name)
