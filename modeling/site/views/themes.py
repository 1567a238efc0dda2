"""Each form's address also shows the page, since a browser may come back to it after an error."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.access import OVERSEERS, study_page
from annotation.models import Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, submitted
from modeling.recipes.theme_list import THEMES
from modeling.site import presenting
from modeling.site import setup as actions
from modeling.site.forms import PhrasesForm, ThemeForm
from modeling.site.models import Setup, Version
from modeling.site.option_themes import FEWEST_POSTS, chosen_themes, posts_by_theme

SAVED = "Saved. To make a model with this change, press Retrain under Versions."


@study_page(*OVERSEERS)
def themes(request: HttpRequest, member: Member) -> HttpResponse:
    return themes_page(request, member)


def themes_page(request: HttpRequest, member: Member, **sent: forms.BaseForm) -> HttpResponse:
    setup = Setup.objects.of(member.study)
    name = request.GET.get("edit", "")
    edited = {"replaces": name, "name": name, "sentences": setup.themes[name]} if name in setup.themes else {}
    fresh = {"theme_form": ThemeForm(initial=edited), "phrases_form": PhrasesForm(None, member.study)}
    options, used = posts_by_theme(member.study), chosen_themes(setup)
    active = Version.objects.active(member.study)
    return page(
        request,
        member,
        "modeling/themes.html",
        setup=setup,
        own_themes=sorted(setup.themes.items()),
        built_in=sorted(THEMES.items()),
        options=[
            (theme, posts) for theme, posts in options.items() if posts >= FEWEST_POSTS or theme in used
        ],
        used_options=used,
        has_options=bool(options),
        fewest_posts=FEWEST_POSTS,
        version=active,
        additions=presenting.addition_rows(active) if active else [],
        banned_patterns=sorted(setup.banned_patterns.items()),
        **(fresh | sent),
    )


@study_page(Role.ADMIN)
def save_theme(request: HttpRequest, member: Member) -> HttpResponse:
    form = ThemeForm(submitted(request))
    if form.is_valid():
        with refusal_on(form):
            actions.save_theme(by=member, **form.cleaned_data)
            messages.success(request, SAVED)
            return redirect("themes", member.study_id)
    return themes_page(request, member, theme_form=form)


@require_POST
@study_page(Role.ADMIN)
def remove_theme(request: HttpRequest, member: Member) -> HttpResponse:
    actions.remove_theme(by=member, name=request.POST.get("name", ""))
    return redirect("themes", member.study_id)


@require_POST
@study_page(Role.ADMIN)
def set_option_theme(request: HttpRequest, member: Member) -> HttpResponse:
    question, option = request.POST.get("question", ""), request.POST.get("option", "")
    with refusal_as_message(request):
        actions.set_option_theme(by=member, question=question, option=option, used="used" in request.POST)
        messages.success(request, SAVED)
    return redirect("themes", member.study_id)


@study_page(Role.ADMIN)
def save_phrases(request: HttpRequest, member: Member) -> HttpResponse:
    form = PhrasesForm(submitted(request), member.study)
    if form.is_valid():
        with refusal_on(form):
            actions.change_setup(by=member, **form.changes())
            messages.success(request, SAVED)
            return redirect("themes", member.study_id)
    return themes_page(request, member, phrases_form=form)
