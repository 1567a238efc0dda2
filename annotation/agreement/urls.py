from django.urls import path

from annotation.agreement import api, views

urlpatterns = [
    path("studies/<int:study_id>/agreement/", views.agreement, name="agreement"),
    path("studies/<int:study_id>/guidelines/meetings/<int:number>/", views.meeting, name="meeting"),
    path("api/studies/<int:study_id>/agreement/", api.AgreementDetail.as_view(), name="api-agreement"),
]
