from django.apps import AppConfig

from annotation.erasing.signals import posts_erased


class ModelingConfig(AppConfig):
    name = "modeling.site"
    label = "modeling"

    def ready(self) -> None:
        from modeling.site.stored_features import drop_features

        posts_erased.connect(drop_features)
