from django.http import HttpRequest, HttpResponseBase

from annotation.access import study_page
from annotation.exporting.actions import export_study
from annotation.exporting.forms import ExportForm
from annotation.exporting.responses import attachment
from annotation.exporting.table import Selection
from annotation.models import Member, Role
from annotation.pages import page, refusal_on, submitted
from annotation.posts.blindness import hidden_ids
from annotation.posts.filter_forms import FilterForm


@study_page(Role.ADMIN)
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = ExportForm(submitted(request))
    filter_form = FilterForm(request.POST or request.GET, member.study)
    if filter_form.is_valid() and form.is_valid():
        choices = dict(form.cleaned_data)
        format = choices.pop("format")
        with refusal_on(form):
            selection = Selection(filter_form.post_filter, **choices)
            return attachment(export_study(study=member.study, by=member, format=format, selection=selection))
    withheld = len(hidden_ids(member))
    return page(
        request, member, "exporting/export.html", form=form, filter_form=filter_form, withheld=withheld
    )
