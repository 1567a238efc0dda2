from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.exporting.responses import attachment
from annotation.models import Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, submitted
from modeling.site import judging
from modeling.site.forms import JudgeForm
from modeling.site.versions import chosen_version


@study_page(Role.ADMIN)
def judge_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = JudgeForm(submitted(request), request.FILES or None, member.study)
    if form.is_valid():
        choices = dict(form.cleaned_data)
        with refusal_on(form):
            version = chosen_version(member.study, choices.pop("version"))
            judging.request_opinions_on_upload(
                version=version, by=member, upload=choices.pop("file"), **choices
            )
            return redirect("judge", member.study_id)
    files = member.study.judged_files.exclude(job=None).select_related("job").order_by("-id")
    return page(request, member, "modeling/judge.html", form=form, files=files, most_rows=judging.MAX_ROWS)


@study_page(Role.ADMIN)
def download(request: HttpRequest, member: Member, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(member.study.judged_files, id=file_id)
    with refusal_as_message(request):
        return attachment(judging.judged_download(file, reader=member, exact="exact" in request.GET))
    return redirect("judge", member.study_id)


@require_POST
@study_page(Role.ADMIN)
def delete(request: HttpRequest, member: Member, file_id: int) -> HttpResponse:
    judging.discard(get_object_or_404(member.study.judged_files, id=file_id))
    return redirect("judge", member.study_id)
