from django.urls import path

from annotation.labelling import api, views

urlpatterns = [
    path("api/studies/<int:study_id>/labels/", api.Labels.as_view(), name="api-labels"),
    path("api/studies/<int:study_id>/queue/", api.Queue.as_view(), name="api-queue"),
    path("studies/<int:study_id>/label/", views.label, name="label"),
    path("studies/<int:study_id>/my-labels/", views.own_labels, name="my-labels"),
    path("studies/<int:study_id>/my-labels/<int:label_id>/", views.change_label, name="label-change"),
]
