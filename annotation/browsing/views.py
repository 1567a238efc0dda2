from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotation.access import ANY_ROLE, OVERSEERS, study_page
from annotation.browsing.forms import CommentForm, DecisionForm, SearchForm
from annotation.browsing.listing import Listing
from annotation.models import Member, Post, Status, Study, Suggestion, SuggestionPattern
from annotation.pages import page, refusal_as_message, refusal_on, slice_of
from annotation.posts.blindness import (
    blind_assignments,
    note_seen,
    posts_explained_to,
    posts_open_to,
)
from annotation.posts.explanation import explanations_for, sentence_of
from annotation.posts.history import history_of
from annotation.review.actions import add_comment, decide
from annotation.review.cases import cases_for

FIELDS_IN_THE_LIST = 6


@study_page(*OVERSEERS)
def post_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(request.GET, member.study)
    if form.is_valid():
        with refusal_on(form):
            return found_posts(request, member, form)
    return page(request, member, "posts/list.html", filter_form=form)


def found_posts(request: HttpRequest, member: Member, form: SearchForm) -> HttpResponse:
    study, post_filter = member.study, form.post_filter
    listing = Listing(member, post_filter, form.cleaned_data["sort"])
    if "HX-Request" in request.headers:
        return page(request, member, "posts/count.html", count=listing.count())
    posts = slice_of(request, listing)  # type: ignore[arg-type]
    explained = posts_explained_to(member).filter(id__in=[post.id for post in posts.rows])
    scores = dict(Suggestion.objects.of(study).filter(post__in=explained).values_list("post", "score"))
    note_seen(
        member, [post.id for post in posts.rows if post.status != Status.UNLABELLED or post.id in scores]
    )
    patterns = SuggestionPattern.objects.filter(study=study, version=study.model_version)
    pattern = None if post_filter.pattern is None else patterns.filter(number=post_filter.pattern).first()
    return page(
        request,
        member,
        "posts/list.html",
        filter_form=form,
        post_filter=post_filter,
        posts=posts,
        rows=[
            (post, fields_of(post, study)[:FIELDS_IN_THE_LIST], scores.get(post.id)) for post in posts.rows
        ],
        count=listing.count() if listing.is_quick_to_count else None,
        pattern=pattern and sentence_of(pattern),
        some_hidden=blind_assignments(member).exists(),
    )


def fields_of(post: Post, study: Study) -> list[tuple[str, str]]:
    """In the order of the study's columns, which PostgreSQL does not keep."""
    return [(name, post.fields[name]) for name in study.field_names if post.fields.get(name)]


@study_page(*OVERSEERS)
def post_detail(request: HttpRequest, member: Member, post_id: int) -> HttpResponse:
    post = get_object_or_404(Post.objects.of(member.study), id=post_id)
    if not posts_open_to(member).filter(id=post_id).exists():
        return page(request, member, "posts/label_first.html")
    comment_form = CommentForm(request.POST if "text" in request.POST else None)
    if comment_form.is_valid():
        add_comment(author=member, post=post, **comment_form.cleaned_data)
        return redirect("post", member.study_id, post_id)

    decision_form = DecisionForm(request.POST if "revision" in request.POST else None)
    if decision_form.is_bound and not member.is_reviewer:
        raise PermissionDenied(_("Only a reviewer can decide on a post."))
    if decision_form.is_valid():
        with refusal_as_message(request):
            decide(reviewer=member, post_id=post_id, **decision_form.cleaned_data)
            messages.success(request, _("Decision saved."))
            return redirect("post", member.study_id, post_id)

    [case] = cases_for(member, [post])
    return page(
        request,
        member,
        "posts/detail.html",
        case=case,
        fields=fields_of(post, member.study),
        history=history_of(member, post),
        comments=post.comments.select_related("author").order_by("id"),
        comment_form=comment_form,
        decision_form=decision_form,
    )


@study_page(*ANY_ROLE)
def explanation(request: HttpRequest, member: Member, post_id: int) -> HttpResponse:
    """The fragment that the labelling page puts beside a saved label."""
    post = get_object_or_404(posts_explained_to(member), id=post_id)
    found = explanations_for(member, [post]).get(post.id)
    return page(request, member, "posts/explained.html", post=post, explanation=found)
