from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.access import study_page
from annotation.models import Member, Post, Role, Status
from annotation.pages import page
from annotation.posts.blindness import posts_open_to
from annotation.review.actions import MAX_TEXT_LENGTH, USUAL_REASONS
from annotation.review.cases import Case, cases_for
from annotation.review.queues import QUEUES, backlog, labelled_by, posts_to_review
from annotation.studies.actions import guidelines_of
from annotation.studies.reading import unread_changes

FETCHED_AHEAD = 8


@study_page(Role.REVIEWER)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    """Open the first queue that has work in it."""
    busy = (queue for queue in QUEUES if posts_to_review(member, queue).exists())
    return redirect("review-queue", member.study_id, next(busy, "disputes"))


@ensure_csrf_cookie
@study_page(Role.REVIEWER)
def review_queue(request: HttpRequest, member: Member, queue: str) -> HttpResponse:
    if queue not in QUEUES:
        raise Http404
    if notice := unread_changes(request, member):
        return notice
    counts = backlog(member)
    waiting = Post.objects.of(member.study).filter(status__in=[Status.DISPUTED, Status.PROVISIONAL])
    own = waiting.filter(id__in=labelled_by(member).values("post"))
    return page(
        request,
        member,
        "review/queue.html",
        queue=queue,
        about=QUEUES[queue],
        tabs=[
            (name, about.title, counts[name])
            for name, about in QUEUES.items()
            if about.always_shown or counts[name] or name == queue
        ],
        own_count=0 if member.study.allow_self_review else own.count(),
        cases=cases_asked_for(request, member, queue),
        reasons=USUAL_REASONS,
        max_reason_length=MAX_TEXT_LENGTH,
        guidelines=guidelines_of(member.study),
    )


@study_page(Role.REVIEWER)
def cards(request: HttpRequest, member: Member, queue: str) -> HttpResponse:
    """More cards for the page: those after the ones it has `seen`, or each `post` as it is now."""
    if queue not in QUEUES:
        raise Http404
    return page(request, member, "review/cards.html", cases=cases_asked_for(request, member, queue))


def cases_asked_for(request: HttpRequest, member: Member, queue: str) -> list[Case]:
    if again := ids_in(request.GET.get("post", "")):
        posts = posts_open_to(member).filter(id__in=again)
    else:
        posts = posts_to_review(member, queue).exclude(id__in=ids_in(request.GET.get("seen", "")))
    return cases_for(member, list(posts[:FETCHED_AHEAD]))


def ids_in(listed: str) -> list[int]:
    return [int(number) for number in listed.split(",") if number.isdecimal() and len(number) < 16]
