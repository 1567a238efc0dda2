from django.urls import path

from annotation.studies import api, views

urlpatterns = [
    path("", views.home, name="home"),
    path("studies/<int:study_id>/", views.enter_study, name="study"),
    path("studies/<int:study_id>/settings/", views.study_settings, name="settings"),
    path("studies/<int:study_id>/log/", views.study_log, name="log"),
    path("studies/<int:study_id>/guidelines/", views.guidelines, name="guidelines"),
    path("studies/<int:study_id>/guidelines/<int:version>/", views.guidelines, name="guidelines-version"),
    path("studies/<int:study_id>/guidelines/edit/", views.edit_guidelines, name="guidelines-edit"),
    path("api/studies/", api.StudyList.as_view(), name="api-studies"),
    path("api/studies/<int:study_id>/", api.StudyDetail.as_view(), name="api-study"),
    path("api/studies/<int:study_id>/guidelines/", api.GuidelinesDetail.as_view(), name="api-guidelines"),
    path("api/studies/<int:study_id>/log/", api.EventList.as_view(), name="api-log"),
]
