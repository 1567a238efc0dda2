"""Pages on which an admin manages a study's people."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.models import Member, Role
from annotation.pages import full_url, page, refusal_as_message, refusal_on, submitted
from annotation.people import accounts, invitations, members
from annotation.people.forms import InvitationForm, MemberForm


@study_page(Role.ADMIN)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(submitted(request))
    if form.is_valid():
        link = full_url(request, invitations.invite(by=member, **form.cleaned_data))
        # Shown after a redirect, or reloading the page would make a second link that works.
        request.session["invited"] = {"name": form.cleaned_data["name"], "link": link}
        return redirect("people", member.study_id)
    return page(
        request,
        member,
        "people/people.html",
        form=form,
        invited=request.session.pop("invited", None),
        members=member.study.members.select_related("user"),
        invitations=invitations.open_invitations().filter(study=member.study),
    )


@study_page(Role.ADMIN)
def person(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    shown = get_object_or_404(members.active_members(member.study), id=member_id)
    form = MemberForm(submitted(request), initial=model_to_dict(shown))
    if form.is_valid():
        with refusal_on(form):
            invited = members.invited_by(shown)
            members.change_member(member=shown, by=member, **form.cleaned_data)
            messages.success(request, f"Saved the changes to {shown.name}.")
            tell_of_cancelled(request, shown, invited)
            return redirect("study" if shown == member else "people", member.study_id)
    link = request.session.pop(f"password link {shown.id}", None)
    return page(request, member, "people/person.html", person=shown, form=form, link=link)


def tell_of_cancelled(request: HttpRequest, person: Member, invited: str) -> None:
    if invited and not person.is_admin:
        messages.warning(
            request,
            f"That cancelled the invitations that {person.name} made for {invited}. Invite them again.",
        )


@require_POST
@study_page(Role.ADMIN)
def password_link(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    shown = get_object_or_404(members.active_members(member.study), id=member_id)
    with refusal_as_message(request):
        link = full_url(request, accounts.issue_reset_link(member=shown, by=member))
        request.session[f"password link {shown.id}"] = link
    return redirect("person", member.study_id, member_id)


@require_POST
@study_page(Role.ADMIN)
def remove_person(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    shown = get_object_or_404(members.active_members(member.study), id=member_id)
    with refusal_as_message(request):
        invited = members.invited_by(shown)
        members.remove_member(member=shown, by=member)
        messages.success(request, f"Removed {shown.name}. Their labels stay in the study.")
        tell_of_cancelled(request, shown, invited)
        if shown.user and shown.user.is_superuser:
            messages.warning(
                request, "As a site admin, they can open the study again. The Log would show it."
            )
        if shown.assignments.filter(state="pending").exists():
            messages.warning(request, "Open their unfinished batches, to give the posts to someone else.")
            return redirect("batches", member.study_id)
    return redirect("people", member.study_id)


@require_POST
@study_page(Role.ADMIN)
def withdraw_invitation(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    invitations.withdraw(invitation=get_object_or_404(member.study.invitations, id=invitation_id), by=member)
    return redirect("people", member.study_id)
