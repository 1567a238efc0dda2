from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotation.access import OVERSEERS, study_page
from annotation.models import Member, Role
from annotation.pages import go_back, page, refusal_as_message, refusal_on, slice_of, submitted
from modeling.site import downloads
from modeling.site.forms import BanForm, PatternSearchForm, TryForm
from modeling.site.models import Setup, Version
from modeling.site.patterns import banned_keys, example_posts, find_patterns
from modeling.site.predicting import try_text
from modeling.site.setup import ban_pattern, unban_pattern


def active_or_404(member: Member) -> Version:
    if version := Version.objects.active(member.study):
        return version
    raise Http404


def search_of(request: HttpRequest) -> PatternSearchForm:
    """Its `cleaned_data` leaves out what is not valid."""
    form = PatternSearchForm(request.GET)
    form.full_clean()
    return form


@study_page(*OVERSEERS)
def explorer(request: HttpRequest, member: Member) -> HttpResponse:
    version = Version.objects.active(member.study)
    if version is None:
        return page(request, member, "modeling/patterns.html")
    form = search_of(request)
    found = slice_of(request, find_patterns(version, **form.cleaned_data))
    banned = banned_keys(Setup.objects.of(member.study), found.rows)
    return page(
        request, member, "modeling/patterns.html", version=version, form=form, found=found, banned=banned
    )


@study_page(*OVERSEERS)
def download_patterns(request: HttpRequest, member: Member) -> HttpResponse:
    version = active_or_404(member)
    return downloads.patterns_file(version, find_patterns(version, **search_of(request).cleaned_data))


@study_page(*OVERSEERS)
def pattern_page(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    pattern = get_object_or_404(active_or_404(member).patterns, number=number)
    banned = banned_keys(Setup.objects.of(member.study), [pattern])
    examples = example_posts(member, pattern)
    return page(request, member, "modeling/pattern.html", pattern=pattern, banned=banned, examples=examples)


@require_POST
@study_page(Role.ADMIN)
def set_ban(request: HttpRequest, member: Member) -> HttpResponse:
    form = BanForm(request.POST)
    if not form.is_valid():
        raise Http404
    with refusal_as_message(request):
        if form.cleaned_data["banned"]:
            ban_pattern(by=member, key=form.cleaned_data["key"])
            messages.success(request, "Banned. To make a model without it, press Retrain under Model.")
        else:
            unban_pattern(by=member, key=form.cleaned_data["key"])
            messages.success(request, "The ban is lifted. The next training may use this pattern.")
    return go_back(request, member)


@study_page(*OVERSEERS)
def try_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = TryForm(submitted(request))
    explanation = None
    if form.is_valid():
        with refusal_on(form):
            explanation = try_text(by=member, text=form.cleaned_data["text"])
    return page(request, member, "modeling/try.html", form=form, explanation=explanation)
