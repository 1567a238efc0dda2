from django.http import HttpRequest, HttpResponse

from annotation.access import OVERSEERS, study_page
from annotation.agreement.groups import MOST_PAIRED_RATERS
from annotation.agreement.report import agreement_for
from annotation.models import Member
from annotation.pages import page, slice_of


@study_page(*OVERSEERS)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    found = agreement_for(member)
    return page(
        request,
        member,
        "agreement/agreement.html",
        agreement=found,
        pairs=slice_of(request, found.pairs),
        most_paired=MOST_PAIRED_RATERS,
    )
