from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotation.access import ANY_ROLE, OVERSEERS, study_page
from annotation.agreement import meeting as meetings
from annotation.agreement.groups import MOST_PAIRED_RATERS
from annotation.agreement.rates import MOST_LISTED
from annotation.agreement.report import agreement_for, comparable_questions
from annotation.models import Member, Verdict
from annotation.pages import page, refusal_as_message, slice_of
from annotation.review.cases import cases_for

POSTS_ON_A_MEETING_PAGE = 20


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


class ExampleForm(forms.Form):
    post = forms.IntegerField(min_value=1, max_value=2**53)
    verdict = forms.ChoiceField(choices=Verdict)
    why = forms.CharField(required=False, max_length=2_000)


@study_page(*ANY_ROLE)
def meeting(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    held = get_object_or_404(meetings.meetings_of(member), number=number)
    disputed = meetings.disputed_posts(member, held)
    if request.method == "POST":
        if not member.is_admin:
            raise PermissionDenied(_("Only an admin can change this page."))
        form, place = ExampleForm(request.POST), ""
        with refusal_as_message(request):
            if form.is_valid():
                post = get_object_or_404(disputed, id=form.cleaned_data.pop("post"))
                meetings.add_example(post=post, by=member, **form.cleaned_data)
                place = f"#post-{post.id}"
            elif "open" in request.POST:
                meetings.set_open(held=held, is_open=bool(request.POST["open"]), by=member)
        return redirect(request.get_full_path() + place)
    posts = slice_of(request, disputed, POSTS_ON_A_MEETING_PAGE)
    return page(
        request,
        member,
        "agreement/meeting.html",
        held=held,
        waiting=meetings.still_to_label(held),
        posts=posts,
        cases=[
            (case, meetings.is_example(case.post, member.study)) for case in cases_for(member, posts.rows)
        ],
    )
