from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ANY_ROLE, OVERSEERS
from annotation.api.views import StudyView, cleaned, validated
from annotation.browsing.forms import SearchForm
from annotation.browsing.listing import ORDERS, Listing
from annotation.models import Comment, Post, Status
from annotation.posts.blindness import (
    note_seen,
    posts_explained_to,
    posts_open_to,
)
from annotation.posts.explanation import Explanation, explanations_for
from annotation.posts.filter_forms import FilterSerializer, checked_filter
from annotation.posts.history import history_of
from annotation.posts.serializers import CaseSerializer, ExplanationSerializer, PostSerializer
from annotation.review.actions import MAX_TEXT_LENGTH, add_comment
from annotation.review.cases import Case, cases_for


class SearchSerializer(FilterSerializer):
    sort = serializers.ChoiceField(
        list(ORDERS), required=False, help_text="By date, or by the model's score."
    )


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class StepSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    who = serializers.CharField()
    value = serializers.CharField()
    remark = serializers.CharField(allow_blank=True)
    model_visible = serializers.BooleanField()
    guidelines_version = serializers.IntegerField(allow_null=True)
    created_at = serializers.DateTimeField()


class CommentSerializer(serializers.ModelSerializer[Comment]):
    author = serializers.CharField(read_only=True)
    text = serializers.CharField(max_length=MAX_TEXT_LENGTH)

    class Meta:
        model = Comment
        fields = ("author", "text", "created_at")
        read_only_fields = ("created_at",)


@extend_schema_view(get=extend_schema(parameters=[SearchSerializer]))
class PostList(StudyView, generics.ListAPIView[Post]):
    """Search the posts. `field.NAME` filters by a field. Posts that wait for your own label are left out."""

    roles = OVERSEERS
    serializer_class = PostSerializer

    def get_queryset(self) -> Any:
        form = SearchForm(self.request.query_params, self.study)
        sort = cleaned(form)["sort"]
        return Listing(self.member, form.post_filter, sort)

    def paginate_queryset(self, queryset: Any) -> Any:
        posts = super().paginate_queryset(queryset) or []
        note_seen(self.member, [post.id for post in posts if post.status != Status.UNLABELLED])
        return posts


class PostCount(StudyView):
    """How many posts the same search finds."""

    roles = OVERSEERS

    @extend_schema(parameters=[FilterSerializer], responses=CountSerializer)
    def get(self, request: Request, study_id: int) -> Response:
        listing = Listing(self.member, checked_filter(self.study, request.query_params))
        return Response({"count": listing.count()})


class OnePost(StudyView):
    roles = OVERSEERS

    def get_post(self) -> Post:
        return get_object_or_404(posts_open_to(self.member), id=self.kwargs["post_id"])


class PostDetail(OnePost, generics.RetrieveAPIView[Any]):
    """A post with its labels, decision and explanation."""

    serializer_class = CaseSerializer

    def get_object(self) -> Case:
        return cases_for(self.member, [self.get_post()])[0]


class PostHistory(OnePost, generics.ListAPIView[Any]):
    """Every label and decision that a post ever got, oldest first."""

    serializer_class = StepSerializer

    def get_queryset(self) -> Any:
        return history_of(self.member, self.get_post())


class PostComments(OnePost, generics.ListCreateAPIView[Comment]):
    """A post's discussion among reviewers and admins."""

    serializer_class = CommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        return self.get_post().comments.select_related("author").order_by("id")

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        post = self.get_post()
        comment = add_comment(author=self.member, post=post, **validated(CommentSerializer, request.data))
        return Response(CommentSerializer(comment).data, status=201)


class PostExplanation(StudyView, generics.RetrieveAPIView[Any]):
    """The patterns that voted on a post. An expert gets them once their label is saved."""

    roles = ANY_ROLE
    serializer_class = ExplanationSerializer

    def get_object(self) -> Explanation:
        post = get_object_or_404(posts_explained_to(self.member), id=self.kwargs["post_id"])
        if found := explanations_for(self.member, [post]).get(post.id):
            return found
        raise NotFound("No model has read this post yet.")
