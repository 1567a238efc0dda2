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
from modeling.site.patterns import banned_keys, example_posts, find_patterns, pattern_history
from modeling.site.predicting import try_text
from modeling.site.setup import ban_pattern, unban_pattern


def version_asked_for(request: HttpRequest, member: Member) -> Version | None:
    """The one that `?version=` names, or else the active one."""
    number = request.GET.get("version", "")
    if not number:
        return Version.objects.active(member.study)
    if not number.isdecimal() or len(number) > 9:
        raise Http404
    return get_object_or_404(Version.objects.of(member.study), number=number)


def search_of(request: HttpRequest) -> PatternSearchForm:
    """Its `cleaned_data` leaves out what is not valid."""
    form = PatternSearchForm(request.GET)
    form.full_clean()
    return form


@study_page(*OVERSEERS)
def explorer(request: HttpRequest, member: Member) -> HttpResponse:
    version = version_asked_for(request, member)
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
    version = version_asked_for(request, member)
    if version is None:
        raise Http404
    return downloads.patterns_file(version, find_patterns(version, **search_of(request).cleaned_data))


@study_page(*OVERSEERS)
def pattern_page(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    """The address holds the pattern's key, so it lasts across versions, even if its degree changes."""
    history = pattern_history(member.study, key)
    if not history:
        raise Http404
    version = version_asked_for(request, member)
    pattern = min(history, key=lambda pattern: (pattern.version != version, pattern.key != key))
    in_use = pattern.version.number == member.study.model_version
    return page(
        request,
        member,
        "modeling/pattern.html",
        pattern=pattern,
        in_use=in_use,
        history=history,
        banned=banned_keys(Setup.objects.of(member.study), [pattern]),
        examples=example_posts(member, pattern) if in_use else [],
    )


@require_POST
@study_page(Role.ADMIN)
def set_ban(request: HttpRequest, member: Member) -> HttpResponse:
    form = BanForm(request.POST)
    if not form.is_valid():
        raise Http404
    with refusal_as_message(request):
        if form.cleaned_data["banned"]:
            ban_pattern(by=member, key=form.cleaned_data["key"])
            messages.success(request, "Banned. To make a model without it, press Retrain under Versions.")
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
