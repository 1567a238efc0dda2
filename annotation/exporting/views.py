from django.http import HttpRequest, HttpResponseBase

from annotation.access import blind_assignments, study_page
from annotation.exporting.actions import export_study
from annotation.exporting.forms import ExportForm
from annotation.exporting.responses import attachment
from annotation.exporting.table import Selection
from annotation.models import Member, Role, Status
from annotation.pages import page, refusal_on, submitted


@study_page(Role.ADMIN)
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = ExportForm(submitted(request))
    if form.is_valid():
        choices = dict(form.cleaned_data)
        format = choices.pop("format")
        with refusal_on(form):
            selection = Selection(**choices)
            return attachment(export_study(study=member.study, by=member, format=format, selection=selection))
    withheld = blind_assignments(member).exclude(post__status=Status.UNLABELLED).count()
    return page(request, member, "exporting/export.html", form=form, withheld=withheld)
