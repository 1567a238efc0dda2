from django.db.models import QuerySet

from annotation.models import Release, Study


def releases_of(study: Study) -> QuerySet[Release]:
    return study.releases.defer("outcomes").prefetch_related("bundles__file")
