from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.collecting import actions, reads
from annotation.collecting.forms import MastodonForm, XForm
from annotation.collecting.queries import queries_of
from annotation.collecting.terms import cost_of
from annotation.models import Collection, Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, slice_of, submitted

FORMS = {Collection.Source.X.value: XForm, Collection.Source.MASTODON.value: MastodonForm}


@study_page(Role.ADMIN)
def collections(request: HttpRequest, member: Member) -> HttpResponse:
    return page(
        request, member, "collecting/collections.html", collections=reads.collections_of(member.study)
    )


@study_page(Role.ADMIN)
def new_collection(request: HttpRequest, member: Member, source: str) -> HttpResponse:
    if source not in FORMS:
        raise Http404
    collection = actions.like_the_paper(member.study, source)
    if request.GET.get("language") == "es":
        collection.language, collection.country = "es", ""
        actions.follow_language(collection, "en")
    return definition_page(request, member, collection)


@study_page(Role.ADMIN)
def edit_collection(request: HttpRequest, member: Member, collection_id: int) -> HttpResponse:
    return definition_page(request, member, get_object_or_404(member.study.collections, id=collection_id))


def definition_page(request: HttpRequest, member: Member, collection: Collection) -> HttpResponse:
    form = FORMS[collection.source](submitted(request), initial=vars(collection) | {"token": ""})
    if form.is_valid():
        with refusal_on(form):
            actions.save_collection(collection=collection, by=member, **form.cleaned_data)
            return redirect("collection", member.study_id, collection.id)
    return page(request, member, "collecting/definition.html", collection=collection, form=form)


@study_page(Role.ADMIN)
def collection(request: HttpRequest, member: Member, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(member.study.collections, id=collection_id)
    latest = collection.runs.first()
    left = reads.posts_left(collection)
    return page(
        request,
        member,
        "collecting/collection.html",
        collection=collection,
        job=latest and latest.job,
        resumes=reads.unfinished_run(collection) is not None,
        left=left,
        cost=cost_of(collection, left),
        weekly_cost=cost_of(collection, collection.cap),
        queries=queries_of(collection),
        runs=slice_of(request, reads.runs_of(collection)),
    )


@require_POST
@study_page(Role.ADMIN)
def start_collection(request: HttpRequest, member: Member, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(member.study.collections, id=collection_id)
    with refusal_as_message(request):
        actions.start_collection(collection=collection, by=member)
    return redirect("collection", member.study_id, collection_id)


@require_POST
@study_page(Role.ADMIN)
def delete_collection(request: HttpRequest, member: Member, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(member.study.collections, id=collection_id)
    with refusal_as_message(request):
        actions.delete_collection(collection=collection, by=member)
    return redirect("collections", member.study_id)
