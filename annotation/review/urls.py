from django.urls import path

from annotation.review import api, views

urlpatterns = [
    path("studies/<int:study_id>/review/", views.review, name="review"),
    path("studies/<int:study_id>/review/<slug:queue>/", views.review_queue, name="review-queue"),
    path("studies/<int:study_id>/review/<slug:queue>/cards/", views.cards, name="review-cards"),
    path("api/studies/<int:study_id>/review/<slug:queue>/", api.ReviewQueue.as_view(), name="api-review"),
    path("api/studies/<int:study_id>/decisions/", api.DecisionCreate.as_view(), name="api-decisions"),
]
