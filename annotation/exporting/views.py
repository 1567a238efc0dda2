from django.http import HttpRequest, HttpResponseBase

from annotation.access import study_page
from annotation.exporting.actions import export_study
from annotation.exporting.forms import ExportForm
from annotation.exporting.responses import attachment
from annotation.exporting.table import Selection, judged_by_others
from annotation.models import Member, Role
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
    withheld = judged_by_others(member).count()
    return page(request, member, "exporting/export.html", form=form, withheld=withheld)
