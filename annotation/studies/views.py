from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.access import ANY_ROLE, signed_in_user, studies_of, study_page
from annotation.models import Member, Role
from annotation.pages import page, refusal_on, slice_of, submitted
from annotation.studies import actions
from annotation.studies.forms import GuidelinesForm, NewStudyForm, SettingsForm
from annotation.studies.starter import guidelines_in


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    studies = list(studies_of(user))
    form = NewStudyForm(submitted(request))
    if form.is_bound and not user.is_superuser:
        raise PermissionDenied(_("Only a site admin can create a study."))
    if form.is_valid():
        with refusal_on(form):
            return redirect("study", actions.create_study(name=form.cleaned_data["name"], creator=user).id)
    if len(studies) == 1 and not user.is_superuser:
        return redirect("study", studies[0].id)
    return render(request, "studies/home.html", {"studies": studies, "form": form})


@study_page(*ANY_ROLE)
def enter_study(request: HttpRequest, member: Member) -> HttpResponse:
    """Take each role straight to its work."""
    start = "dashboard" if member.is_admin else "review" if member.is_reviewer else "label"
    return redirect(start, member.study_id)


@study_page(Role.ADMIN)
def study_settings(request: HttpRequest, member: Member) -> HttpResponse:
    # A copy, because a form changes its instance even when it is refused.
    form = SettingsForm(submitted(request), instance=copy(member.study), initial={"name": member.study.name})
    if form.is_valid():
        with refusal_on(form):
            actions.change_settings(by=member, **form.cleaned_data)
            messages.success(request, "Settings saved.")
            return redirect("settings", member.study_id)
    return page(request, member, "studies/settings.html", form=form)


@study_page(Role.ADMIN)
def study_log(request: HttpRequest, member: Member) -> HttpResponse:
    events = slice_of(request, member.study.events.select_related("actor"))
    return page(request, member, "studies/log.html", events=events)


@study_page(*ANY_ROLE)
def guidelines(request: HttpRequest, member: Member, version: int | None = None) -> HttpResponse:
    study = member.study
    shown = get_object_or_404(study.guidelines, version=version or study.guidelines_version)
    versions = range(study.guidelines_version, 0, -1)
    return page(request, member, "studies/guidelines.html", guidelines=shown, versions=versions)


@study_page(Role.ADMIN)
def edit_guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    current = actions.guidelines_of(member.study)
    text = guidelines_in(current.text, request.LANGUAGE_CODE)
    form = GuidelinesForm(submitted(request), initial={"text": text, "based_on": current.version})
    if form.is_valid():
        with refusal_on(form):
            actions.revise_guidelines(by=member, **form.cleaned_data)
            return redirect("guidelines", member.study_id)
    return page(request, member, "studies/edit_guidelines.html", form=form)
