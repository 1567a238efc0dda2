from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.access import (
    ANY_ROLE,
    OVERSEERS,
    blind_assignments,
    posts_explained_to,
    study_page,
)
from annotation.browsing.forms import CommentForm, DecisionForm, SearchForm
from annotation.models import Member, Post, SuggestionPattern
from annotation.pages import page, refusal_as_message, slice_of
from annotation.posts.explanation import explanations_for
from annotation.posts.history import history_of
from annotation.posts.search import search
from annotation.review.actions import add_comment, decide
from annotation.review.cases import cases_for


@study_page(*OVERSEERS)
def post_list(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = SearchForm(request.GET, study)
    posts = slice_of(request, search(member, **form.cleaned_data) if form.is_valid() else [])
    number = form.cleaned_data.get("pattern")
    patterns = SuggestionPattern.objects.filter(study=study, version=study.model_version)
    return page(
        request,
        member,
        "posts/list.html",
        form=form,
        posts=posts,
        pattern=patterns.filter(number=number).first() if number is not None else None,
        some_hidden=blind_assignments(member).exists(),
    )


@study_page(*OVERSEERS)
def post_detail(request: HttpRequest, member: Member, post_id: int) -> HttpResponse:
    post = get_object_or_404(Post.objects.of(member.study), id=post_id)
    if blind_assignments(member).filter(post=post).exists():
        return page(request, member, "posts/label_first.html")
    comment_form = CommentForm(request.POST if "text" in request.POST else None)
    if comment_form.is_valid():
        add_comment(author=member, post=post, **comment_form.cleaned_data)
        return redirect("post", member.study_id, post_id)

    decision_form = DecisionForm(request.POST if "revision" in request.POST else None)
    if decision_form.is_bound and not member.is_reviewer:
        raise PermissionDenied("Only a reviewer can decide on a post.")
    if decision_form.is_valid():
        with refusal_as_message(request):
            decide(reviewer=member, post_id=post_id, **decision_form.cleaned_data)
            messages.success(request, "Decision saved.")
            return redirect("post", member.study_id, post_id)

    [case] = cases_for(member, [post])
    return page(
        request,
        member,
        "posts/detail.html",
        case=case,
        history=history_of(post),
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
