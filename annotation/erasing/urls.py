from django.urls import path

from annotation.erasing import api, views

urlpatterns = [
    path("studies/<int:study_id>/erase/", views.erase, name="erase"),
    path("studies/<int:study_id>/posts/<int:post_id>/erase/", views.erase_post, name="post-erase"),
    path("api/studies/<int:study_id>/erasures/", api.Erasures.as_view(), name="api-erasures"),
    path(
        "api/studies/<int:study_id>/posts/<int:post_id>/erase/",
        api.PostErasure.as_view(),
        name="api-post-erase",
    ),
]
