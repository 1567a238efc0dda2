from django.urls import path

from annotation.jobs import api, views

urlpatterns = [
    path("studies/<int:study_id>/jobs/<int:job_id>/", views.job_progress, name="job"),
    path("studies/<int:study_id>/jobs/<int:job_id>/cancel/", views.cancel_job, name="job-cancel"),
    path("api/studies/<int:study_id>/jobs/", api.JobList.as_view(), name="api-jobs"),
    path("api/studies/<int:study_id>/jobs/<int:job_id>/", api.JobDetail.as_view(), name="api-job"),
]
