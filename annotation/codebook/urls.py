from django.urls import path

from annotation.codebook import api, views

CODEBOOK = "studies/<int:study_id>/guidelines/codebook/"

urlpatterns = [
    path(CODEBOOK, views.codebook, name="codebook"),
    path(f"{CODEBOOK}starter/", views.add_starter, name="codebook-starter"),
    path(f"{CODEBOOK}new/", views.edit_question, name="question-new"),
    path(f"{CODEBOOK}new/preview/", views.preview_question, name="question-new-preview"),
    path(f"{CODEBOOK}<int:number>/", views.edit_question, name="question"),
    path(f"{CODEBOOK}<int:number>/preview/", views.preview_question, name="question-preview"),
    path(f"{CODEBOOK}<int:number>/arrange/", views.arrange_question, name="question-arrange"),
    path("api/studies/<int:study_id>/codebook/", api.CodebookDetail.as_view(), name="api-codebook"),
]
