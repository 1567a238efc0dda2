from django.urls import path

from annotation.batches import api, views

urlpatterns = [
    path("studies/<int:study_id>/batches/", views.batch_list, name="batches"),
    path("studies/<int:study_id>/batches/new/", views.new_batches, name="batch-new"),
    path("studies/<int:study_id>/batches/question/", views.question_batches, name="batch-question"),
    path("studies/<int:study_id>/batches/take-back/", views.take_back, name="batches-take-back"),
    path("studies/<int:study_id>/batches/<int:number>/", views.batch_detail, name="batch"),
    path("studies/<int:study_id>/batches/<int:number>/take-back/", views.take_back, name="batch-take-back"),
    path(
        "studies/<int:study_id>/rounds/<int:number>/take-back/",
        views.take_back_sample,
        name="round-take-back",
    ),
    path("api/studies/<int:study_id>/rounds/", api.RoundList.as_view(), name="api-rounds"),
    path("api/studies/<int:study_id>/batches/", api.BatchList.as_view(), name="api-batches"),
    path("api/studies/<int:study_id>/batches/<int:number>/", api.BatchDetail.as_view(), name="api-batch"),
    path(
        "api/studies/<int:study_id>/batches/<int:number>/reassign/",
        api.BatchReassign.as_view(),
        name="api-batch-reassign",
    ),
]
