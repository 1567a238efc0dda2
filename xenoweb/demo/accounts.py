"""The demo's accounts. Their passwords are printed, so they work only on a site started with --demo."""

import secrets

from django.contrib.auth.models import User

from annotation.models import NO_GROUP, Role
from annotation.people.accounts import set_password
from annotation.people.members import LEAD_ROLES

# The paper's team: two psychologists, two experts in international relations and a sociologist.
ACCOUNTS = {
    "demo-admin": ("Demo admin", LEAD_ROLES, NO_GROUP),
    "demo-reviewer": ("Demo reviewer", [Role.REVIEWER], "international relations"),
    "demo-expert1": ("Expert 1", [Role.EXPERT], "psychology"),
    "demo-expert2": ("Expert 2", [Role.EXPERT], "psychology"),
    "demo-expert3": ("Expert 3", [Role.EXPERT], "international relations"),
    "demo-expert4": ("Expert 4", [Role.EXPERT], "international relations"),
    "demo-expert5": ("Expert 5", [Role.EXPERT], "sociology"),
}


def new_password(user: User) -> str:
    password = secrets.token_hex(6)
    user.set_password(password)
    user.save()
    return password


def close_demo_accounts() -> bool:
    """Returns whether any was open. The demo makes them all at once, so a lone namesake is somebody's own."""
    users = list(User.objects.filter(username__in=ACCOUNTS))
    still_open = [user for user in users if user.has_usable_password() and len(users) == len(ACCOUNTS)]
    for user in still_open:
        set_password(user=user, password=None)
    return bool(still_open)
