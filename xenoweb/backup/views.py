"""Saving a study as an archive, and opening one."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.access import signed_in_user, study_page
from annotation.exporting.actions import Download, file_name
from annotation.exporting.responses import attachment
from annotation.models import Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, submitted
from xenoweb.backup.archiving import archive_study
from xenoweb.backup.opening import open_archive

BLOCK_BYTES = 2**20


class OpeningForm(forms.Form):
    file = forms.FileField(label="The archive", widget=forms.FileInput({"accept": ".zip"}))
    name = forms.CharField(max_length=100, required=False, help_text="Leave empty to keep the study's name.")


@study_page(Role.ADMIN)
def save(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        with refusal_as_message(request):
            name = file_name(f"{member.study.name} archive", ".zip")
            return attachment(Download.started(name, "application/zip", blocks_of_archive(member)))
    return page(request, member, "studies/archive.html")


def blocks_of_archive(member: Member) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "archive.zip")
        archive_study(study=member.study, by=member, path=path)
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                yield block


@login_required
def open_one(request: HttpRequest) -> HttpResponse:
    if not signed_in_user(request).is_superuser:
        raise PermissionDenied("Only a site admin can add a study.")
    form = OpeningForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusal_on(form), tempfile.TemporaryDirectory() as folder:
            upload = form.cleaned_data["file"]
            # Refusals name the file.
            path = Path(folder, re.sub(r"[^\w .-]", "_", upload.name)[-60:])
            with path.open("wb") as file:
                file.writelines(upload.chunks())
            study = open_archive(path, name=form.cleaned_data["name"])
            advice = "To let someone in, click their name and make a password link."
            messages.success(request, f"Opened “{study.name}”. {advice}")
            return redirect("people", study.id)
    return render(request, "studies/open_archive.html", {"form": form})
