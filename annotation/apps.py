from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        connection_created.connect(without_compiling)


def without_compiling(connection: Any, **_: Any) -> None:
    """In a large study PostgreSQL would spend a fifth of a second compiling a query that needs less."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
