from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.erasing import actions
from annotation.erasing.forms import EraseForm
from annotation.models import Member, Post, Role
from annotation.pages import go_back, page, refusal_on, submitted


@study_page(Role.ADMIN)
def erase(request: HttpRequest, member: Member) -> HttpResponse:
    form = EraseForm(submitted(request))
    if form.is_valid():
        with refusal_on(form):
            source_ids = form.cleaned_data["source_ids"].splitlines()
            actions.start_erasing(study=member.study, by=member, source_ids=source_ids)
            return redirect("erase", member.study_id)
    job = member.study.jobs.filter(kind="erase").last()
    return page(request, member, "erasing/erase.html", form=form, job=job)


@require_POST
@study_page(Role.ADMIN)
def erase_post(request: HttpRequest, member: Member, post_id: int) -> HttpResponse:
    post = get_object_or_404(Post.objects.of(member.study), id=post_id)
    erased = actions.erase_post(study=member.study, by=member, post=post)
    told = f"{erased.in_words()}. Ids and labels remain." if erased.posts else "This text was already erased."
    messages.success(request, told)
    return go_back(request, member)
