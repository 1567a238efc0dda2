from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access import study_page
from annotation.dashboard.overview import post_counts
from annotation.deleting.actions import delete_study
from annotation.models import Member, Role
from annotation.pages import page, refusal_on, submitted


class DeletionForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type the study's name", widget=forms.TextInput({"autocomplete": "off"})
    )


@study_page(Role.ADMIN)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeletionForm(submitted(request))
    if form.is_valid():
        with refusal_on(form):
            delete_study(by=member, **form.cleaned_data)
            messages.success(request, f"Deleted the study “{member.study.name}”.")
            return redirect("home")
    return page(request, member, "studies/delete.html", form=form, posts=post_counts(member))
