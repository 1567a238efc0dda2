from django.urls import URLPattern, URLResolver, include, path

from modeling.site.api import experiments as experiments_api
from modeling.site.api import judging as judging_api
from modeling.site.api import patterns as patterns_api
from modeling.site.api import setup as setup_api
from modeling.site.api import versions as versions_api
from modeling.site.views import experiment, judging, model, patterns, themes

pages = [
    path("model/", model.overview, name="model"),
    path("model/setup/", model.save_setup, name="model-setup"),
    path("model/train/", model.save_setup, {"retrain": True}, name="model-train"),
    path("model/score/", model.score, name="model-score"),
    path("model/versions/<int:number>/", model.version_page, name="version"),
    path("model/versions/<int:number>/activate/", model.activate, name="version-activate"),
    path("model/versions/<int:number>/model.json", model.download_model, name="version-file"),
    path("model/versions/<int:number>/labels.csv", model.download_labels, name="version-labels"),
    path("model/themes/", themes.themes, name="themes"),
    path("model/themes/save/", themes.save_theme, name="theme-save"),
    path("model/themes/remove/", themes.remove_theme, name="theme-remove"),
    path("model/themes/options/", themes.set_option_theme, name="theme-option"),
    path("model/phrases/", themes.save_phrases, name="phrases-save"),
    path("patterns/", patterns.explorer, name="patterns"),
    path("patterns/patterns.csv", patterns.download_patterns, name="patterns-file"),
    path("patterns/ban/", patterns.set_ban, name="pattern-ban"),
    path("patterns/<slug:key>/", patterns.pattern_page, name="pattern"),
    path("try/", patterns.try_page, name="try-text"),
    path("judge/", judging.judge_page, name="judge"),
    path("judge/<int:file_id>/opinions.csv", judging.download, name="judged-file"),
    path("judge/<int:file_id>/delete/", judging.delete, name="judged-file-delete"),
    path("experiment/", experiment.experiment_page, name="experiment"),
    path("experiment/start/", experiment.start, name="experiment-start"),
    path("experiment/<int:experiment_id>/", experiment.experiment_page, name="experiment-run"),
    path("experiment/<int:experiment_id>/<str:name>", experiment.download, name="experiment-file"),
]
version_endpoints = [
    path("", versions_api.VersionDetail.as_view(), name="api-version"),
    path("activate/", versions_api.Activation.as_view(), name="api-version-activate"),
    path("model.json", versions_api.ModelFile.as_view(), name="api-version-file"),
    path("labels.csv", versions_api.LabelsFile.as_view(), name="api-version-labels"),
    path("patterns/", patterns_api.PatternList.as_view(), name="api-patterns"),
    path("patterns.csv", patterns_api.PatternsFile.as_view(), name="api-patterns-file"),
]
experiment_endpoints = [
    path("", experiments_api.ExperimentList.as_view(), name="api-experiments"),
    path("<int:experiment_id>/", experiments_api.ExperimentDetail.as_view(), name="api-experiment"),
    path(
        "<int:experiment_id>/files/<str:name>",
        experiments_api.ExperimentFile.as_view(),
        name="api-experiment-file",
    ),
]
endpoints: list[URLPattern | URLResolver] = [
    path("model/train/", versions_api.Training.as_view(), name="api-train"),
    path("model/try/", patterns_api.TryText.as_view(), name="api-try-text"),
    path("model/files/", judging_api.JudgedFiles.as_view(), name="api-judge"),
    path("model/files/<int:file_id>/", judging_api.JudgedFileDetail.as_view(), name="api-judged-file"),
    path("model/setup/", setup_api.SetupDetail.as_view(), name="api-model-setup"),
    path("model/themes/", setup_api.Themes.as_view(), name="api-themes"),
    path("model/option-themes/", setup_api.OptionThemes.as_view(), name="api-option-themes"),
    path("model/banned-patterns/<slug:key>/", setup_api.PatternBan.as_view(), name="api-pattern-ban"),
    path("model/versions/", versions_api.VersionList.as_view(), name="api-versions"),
    path("model/versions/<int:number>/", include(version_endpoints)),
    path("experiments/", include(experiment_endpoints)),
]
urlpatterns = [
    path("studies/<int:study_id>/", include(pages)),
    path("api/studies/<int:study_id>/", include(endpoints)),
]
