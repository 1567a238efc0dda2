from typing import Any

from django.db import models
from django.db.backends.ddl_references import Statement

CREATE_TRIGRAM_INDEX = """
DO $$ BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    CREATE INDEX %(name)s ON %(table)s USING gin (UPPER(COALESCE(%(columns)s)) gin_trgm_ops);
EXCEPTION WHEN insufficient_privilege OR undefined_file OR feature_not_supported THEN
    RAISE WARNING 'Without the extension pg_trgm, searches read every post.';
END $$
"""


class SubstringIndex(models.Index):
    """Serves `icontains` on the first of its fields that is not null, on PostgreSQL.

    SQLite has none, since it would slow its imports severalfold.
    """

    def create_sql(self, model: Any, schema_editor: Any, using: str = "", **options: Any) -> Statement:
        template = CREATE_TRIGRAM_INDEX if schema_editor.connection.vendor == "postgresql" else ""
        quote = schema_editor.quote_name
        columns = ", ".join(map(quote, self.fields))
        return Statement(template, name=quote(self.name), table=quote(model._meta.db_table), columns=columns)

    def remove_sql(self, model: Any, schema_editor: Any, **options: Any) -> str:
        return f"DROP INDEX IF EXISTS {schema_editor.quote_name(self.name)}"
