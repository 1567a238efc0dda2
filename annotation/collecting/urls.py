from django.urls import path

from annotation.collecting import api, views

PAGE = "studies/<int:study_id>/collections/"
ONE = f"{PAGE}<int:collection_id>/"

urlpatterns = [
    path(PAGE, views.collections, name="collections"),
    path(f"{PAGE}new/<slug:source>/", views.new_collection, name="collection-new"),
    path(ONE, views.collection, name="collection"),
    path(f"{ONE}edit/", views.edit_collection, name="collection-edit"),
    path(f"{ONE}start/", views.start_collection, name="collection-start"),
    path(f"{ONE}delete/", views.delete_collection, name="collection-delete"),
    path(f"api/{PAGE}", api.CollectionList.as_view(), name="api-collections"),
    path(f"api/{ONE}", api.CollectionDetail.as_view(), name="api-collection"),
    path(f"api/{ONE}start/", api.CollectionStart.as_view(), name="api-collection-start"),
]
