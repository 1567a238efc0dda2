from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access import OVERSEERS, study_page
from annotation.agreement.groups import MOST_PAIRED_RATERS
from annotation.agreement.rates import MOST_LISTED
from annotation.agreement.report import agreement_for, comparable_questions
from annotation.models import Member
from annotation.pages import page, refusal_as_message, slice_of


@study_page(*OVERSEERS)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    with refusal_as_message(request):
        found = agreement_for(member, request.GET.get("question", ""))
        questions = comparable_questions(member.study)
        return page(
            request,
            member,
            "agreement/agreement.html",
            agreement=found,
            questions=questions,
            question=next((question for question in questions if question.name == found.question), None),
            pairs=slice_of(request, found.pairs),
            most_paired=MOST_PAIRED_RATERS,
            most_listed=MOST_LISTED,
            highest_rate=max(
                (one.interval[1] for rate in found.rater_rates for one in rate.shares), default=1
            ),
        )
    return redirect("agreement", member.study_id)
