from django.urls import path

from annotation.importing import api, views

PAGES = "studies/<int:study_id>/import/"
API = "api/studies/<int:study_id>/imports/"

urlpatterns = [
    path(PAGES, views.imports, name="import"),
    path(f"{PAGES}uploads/<int:upload_id>/", views.preview, name="import-preview"),
    path(f"{PAGES}uploads/<int:upload_id>/discard/", views.discard, name="import-discard"),
    path(f"{PAGES}<int:import_id>/", views.summary, name="import-summary"),
    path(f"{PAGES}<int:import_id>/undo/", views.undo, name="import-undo"),
    path(API, api.ImportList.as_view(), name="api-imports"),
    path(f"{API}preview/", api.ImportPreview.as_view(), name="api-import-preview"),
    path(f"{API}<int:import_id>/", api.ImportDetail.as_view(), name="api-import"),
    path(f"{API}<int:import_id>/undo/", api.ImportUndo.as_view(), name="api-import-undo"),
]
