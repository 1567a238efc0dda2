from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.importing import actions
from annotation.importing.forms import OptionsForm, UploadForm, options_in
from annotation.importing.preview import preview_upload
from annotation.importing.undoing import obstacle_to_undo, start_undo
from annotation.models import Job, Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, slice_of, submitted


@study_page(Role.ADMIN)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = UploadForm(submitted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        with refusal_on(form):
            upload = actions.upload_file(study=study, stream=file, name=file.name, size=file.size)
            return redirect("import-preview", study.id, upload.id)
    jobs = study.jobs.filter(kind__in=["import", "undo-import"]).order_by("id")
    running = list(jobs.filter(state__in=Job.UNFINISHED))
    latest = None if running else jobs.last()
    return page(
        request,
        member,
        "importing/imports.html",
        form=form,
        running=running,
        latest=latest,
        waiting=actions.waiting_uploads(study),
        entries=slice_of(request, study.imports.select_related("created_by").defer("labelled_posts")),
    )


@study_page(Role.ADMIN)
def preview(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = actions.waiting_uploads(member.study).filter(id=upload_id).first()
    if upload is None:
        # The Back button leads here after an import.
        messages.info(request, "That file is no longer waiting to be imported.")
        return redirect("import", member.study_id)
    attempt = None if request.method == "POST" else actions.refused_attempt(upload)
    options = actions.options_of(attempt) if attempt else options_in(request.POST)
    found = preview_upload(upload, options)
    if "start" in request.POST and not found.problem:
        with refusal_as_message(request):
            actions.start_import(upload=upload, options=options, by=member)
        return redirect("import", member.study_id)
    form, problem = OptionsForm(options, found), found.problem or (attempt and attempt.error)
    return page(
        request, member, "importing/preview.html", upload=upload, form=form, preview=found, problem=problem
    )


@require_POST
@study_page(Role.ADMIN)
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    get_object_or_404(member.study.uploads, id=upload_id, job=None).file.discard()
    return redirect("import", member.study_id)


@study_page(Role.ADMIN)
def summary(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    entry = get_object_or_404(member.study.imports, id=import_id)
    return page(request, member, "importing/summary.html", entry=entry, obstacle=obstacle_to_undo(entry))


@require_POST
@study_page(Role.ADMIN)
def undo(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    with refusal_as_message(request):
        start_undo(entry=get_object_or_404(member.study.imports, id=import_id), by=member)
    return redirect("import", member.study_id)
