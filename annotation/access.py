"""Who may see and do what. Every page and endpoint of a study passes through `member_of`."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.functional import keep_lazy_text
from django.utils.text import get_text_list
from django.utils.translation import gettext, gettext_lazy

from annotation.log import log_action
from annotation.models import Member, Role, Study
from annotation.people.members import LEAD_ROLES, ROLE_NAMES, add_member

View = Callable[..., HttpResponseBase]

ANY_ROLE = tuple(Role)
# Those who may see everybody's labels and the model's opinions.
OVERSEERS = (Role.ADMIN, Role.REVIEWER)


def signed_in_user(request: Any) -> User:
    """For views that have already required signing in."""
    return cast(User, request.user)


def studies_of(user: User) -> QuerySet[Study]:
    if user.is_superuser:
        return Study.objects.exclude(jobs__kind=Study.DELETION_JOB)
    return Study.objects.filter(members__user=user, members__removed_at=None)


@keep_lazy_text
def role_needed(sentence: Any, roles: Sequence[Role]) -> str:
    """Worded late: the error page is in the reader's language, even where the page asked for is not."""
    return sentence % {"role": get_text_list([ROLE_NAMES[role] for role in roles], gettext("or"))}


def member_of(user: User, study_id: int, roles: Sequence[Role]) -> Member:
    """The user's membership, if it has one of the roles. Outsiders do not learn that the study exists."""
    try:
        member = Member.objects.select_related("study").get(study=study_id, user=user, removed_at=None)
    except Member.DoesNotExist, OverflowError:
        if not user.is_superuser:
            raise Http404 from None
        # Studies made by command have no members yet, so a site admin joins by opening one.
        study = get_object_or_404(studies_of(user), id=study_id)
        member = add_member(study=study, user=user, roles=LEAD_ROLES)
        log_action(study, member, "Joined by opening the study as a site admin")
    if not any(role in member.roles for role in roles):
        raise PermissionDenied(
            role_needed(gettext_lazy("This needs the role of %(role)s in this study."), roles)
        )
    return member


def study_page(*roles: Role) -> Callable[[View], View]:
    """Guard a page. The view gets the Member in place of `study_id`."""

    def guard(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, study_id: int, **kwargs: Any) -> HttpResponseBase:
            return view(request, member_of(signed_in_user(request), study_id, roles), **kwargs)

        return guarded

    return guard
