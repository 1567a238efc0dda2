"""What the pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.errors import Refused
from annotation.models import Member

PAGE_SIZE = 50


def page(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"member": member, "study": member.study, **context})


def submitted(request: HttpRequest) -> Any:
    """The data to bind a form to: None until something is posted."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusal_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal above the form, which keeps what the user typed."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show a refusal at the top of the next page, for buttons that have no form to show it on."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def go_back(request: HttpRequest, member: Member) -> HttpResponse:
    origin = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(origin, {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}):
        return redirect(origin)
    return redirect("study", member.study_id)


@dataclass(frozen=True)
class Slice:
    """One page of a list. It never counts the list, which is slow on a million posts."""

    rows: list[Any]
    number: int
    has_next: bool


def slice_of(request: Any, rows: QuerySet[Any] | list[Any], size: int = PAGE_SIZE) -> Slice:
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 10 else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Slice(found[:size], number, has_next=len(found) > size)


def full_url(request: Any, path: str) -> str:
    """An address that works from outside. A proxy may have rewritten the request's host."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
