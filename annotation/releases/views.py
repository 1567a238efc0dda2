from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.exporting.responses import attachment
from annotation.models import Job, Member, Post, Role
from annotation.pages import page, refusal_as_message, refusal_on, slice_of, submitted
from annotation.posts.filter_forms import FilterForm
from annotation.releases import actions
from annotation.releases.comparing import compare_releases
from annotation.releases.forms import CompareForm, ReleaseForm
from annotation.releases.reads import releases_of


@study_page(Role.ADMIN)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = ReleaseForm(study, submitted(request), initial={"name": actions.next_name(study)})
    filter_form = FilterForm(request.POST or request.GET, study)
    if filter_form.is_valid() and form.is_valid():
        with refusal_on(form):
            actions.start_release(study=study, by=member, posts=filter_form.post_filter, **form.cleaned_data)
            return redirect("releases", study.id)
    found = list(releases_of(study))
    compare_form = CompareForm(study, initial={"new": found[0], "old": found[1]}) if len(found) > 1 else None
    job = study.jobs.filter(kind="release").last()
    if job and job.state == Job.State.DONE and not study.releases.filter(job=job).exists():
        job = None
    return page(
        request,
        member,
        "releases/releases.html",
        releases=found,
        form=form,
        filter_form=filter_form,
        compare_form=compare_form,
        job=job,
    )


@study_page(Role.ADMIN)
def download(request: HttpRequest, member: Member, release_id: int) -> HttpResponseBase:
    release = get_object_or_404(releases_of(member.study), id=release_id)
    with refusal_as_message(request):
        with_text = request.GET.get("with_text") == "true"
        return attachment(actions.download_release(release=release, by=member, with_text=with_text))
    return redirect("releases", member.study_id)


@require_POST
@study_page(Role.ADMIN)
def delete(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    release = get_object_or_404(releases_of(member.study), id=release_id)
    actions.delete_release(release=release, by=member)
    messages.success(request, f"Deleted the release “{release.name}”.")
    return redirect("releases", member.study_id)


@study_page(Role.ADMIN)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    form = CompareForm(member.study, request.GET)
    if not form.is_valid():
        return redirect("releases", member.study_id)
    comparison = compare_releases(**form.cleaned_data, reader=member)
    changes = slice_of(request, comparison.changes)
    posts = Post.objects.of(member.study).in_bulk([change.post_number for change in changes.rows])
    rows = [(change, posts.get(change.post_number)) for change in changes.rows]
    return page(request, member, "releases/compare.html", comparison=comparison, changes=changes, rows=rows)
