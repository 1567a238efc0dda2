from django.urls import path

from annotation.browsing import api, views

POST = "studies/<int:study_id>/posts/<int:post_id>/"

urlpatterns = [
    path("studies/<int:study_id>/posts/", views.post_list, name="posts"),
    path(POST, views.post_detail, name="post"),
    path(f"{POST}explanation/", views.explanation, name="explanation"),
    path("api/studies/<int:study_id>/posts/", api.PostList.as_view(), name="api-posts"),
    path("api/studies/<int:study_id>/posts/count/", api.PostCount.as_view(), name="api-post-count"),
    path(f"api/{POST}", api.PostDetail.as_view(), name="api-post"),
    path(f"api/{POST}history/", api.PostHistory.as_view(), name="api-post-history"),
    path(f"api/{POST}comments/", api.PostComments.as_view(), name="api-post-comments"),
    path(f"api/{POST}explanation/", api.PostExplanation.as_view(), name="api-explanation"),
]
