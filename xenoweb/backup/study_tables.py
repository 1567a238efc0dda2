"""Which rows are a study's, and where their ids stand. Relations tell most of it; the exceptions are here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import orjson
from django.db.models import QuerySet

from xenoweb.backup.schema import Table

STUDY, POST, USER = "annotation_study", "annotation_post", "auth_user"
# These belong to a study without pointing at one. Files are those of its releases.
PATHS = {
    STUDY: "id",
    USER: "memberships__study",
    "annotation_storedfile": "id__in",
    "annotation_filechunk": "file__in",
}
LEFT_OUT = {
    # Ways into the site.
    *("annotation_apitoken", "annotation_identity", "annotation_invitation"),
    *("auth_group", "auth_group_permissions", "auth_permission", "auth_user_groups"),
    *("auth_user_user_permissions", "django_content_type"),
    # Work in hand, and what is made again when needed.
    *("annotation_job", "annotation_upload", "annotation_storedcolumn"),
    *("modeling_judgedfile", "modeling_judgedrows"),
}
# What these columns hold in an archive, and once it is opened, whatever the file says.
FIXED: dict[str, dict[str, Any]] = {
    USER: {"password": "!", "email": "", "last_login": None, "is_superuser": False, "is_staff": False},
    "annotation_collection": {"token": "", "next_run_at": None},
}


def rows_of(table: Table, study_id: int) -> QuerySet[Any]:
    if table._meta.db_table in LEFT_OUT:
        return table._base_manager.none()
    path = path_to_study(table)
    if path is None:
        raise LookupError(f"Say in {__name__} whether {table._meta.db_table} belongs to a study.")
    if path.endswith("__in"):
        bundles = table._meta.apps.get_model("annotation", "Bundle").objects.filter(release__study=study_id)
        return table._base_manager.filter(**{path: bundles.values("file")})
    return table._base_manager.filter(**{path: study_id})


def path_to_study(table: Table) -> str | None:
    if table._meta.db_table in PATHS:
        return PATHS[table._meta.db_table]
    required = [field for field in relations_of(table) if not field.null and target_of(field) != USER]
    paths = [f"{field.name}__{rest}" for field in required if (rest := path_to_study(field.related_model))]
    return min(paths, key=lambda path: path.count("__"), default=None)


def relations_of(table: Table) -> list[Any]:
    return [field for field in table._meta.local_concrete_fields if field.is_relation]


def target_of(field: Any) -> str:
    return field.related_model._meta.db_table


def fixed_columns(table: Table) -> dict[str, Any]:
    dangling = [field.column for field in relations_of(table) if target_of(field) in LEFT_OUT]
    return dict.fromkeys(dangling) | FIXED.get(table._meta.db_table, {})


@dataclass(frozen=True)
class Shift:
    """All of a table's ids move by one amount, so their order and the gaps between them stay."""

    first: int = 1
    last: int = 0
    by: int = 0

    def row(self, old: int) -> int:
        if not self.first <= old <= self.last:
            raise ValueError("a row points outside the archive")
        return old + self.by

    def mention(self, old: int) -> int:
        """For an id whose row may have been deleted since."""
        return old + self.by

    def bound(self, old: int) -> int:
        """For “up to this id”, which on the other site may have been an id of another study."""
        return min(max(old, self.first - 1), self.last) + self.by


Shifts = Mapping[str, Shift]
# Takes the old value and `shifts`.
Renumbering = Callable[..., Any]


def bound_in(table: str) -> Renumbering:
    return lambda old, shifts: shifts[table].bound(old)


def in_json(renumber: Renumbering) -> Renumbering:
    return lambda text, shifts: orjson.dumps(renumber(orjson.loads(text), shifts)).decode()


def posts(ids: list[int], shifts: Shifts) -> list[int]:
    return list(map(shifts[POST].mention, ids))


def post_filter(options: dict[str, Any], shifts: Shifts) -> dict[str, Any]:
    tables = {"expert": "annotation_member", "import_id": "annotation_import"}
    return options | {name: shifts[tables[name]].mention(options[name]) for name in tables.keys() & options}


# Ids that no foreign key declares, by table and column.
HIDDEN_IDS: dict[str, dict[str, Renumbering]] = {
    STUDY: dict.fromkeys(("last_post_id", "scored_through"), bound_in(POST)),
    "annotation_import": {
        **{
            f"{end}_{kind}_id": bound_in(f"annotation_{kind}")
            for end in ("after", "last")
            for kind in ("post", "label", "decision")
        },
        "labelled_posts": in_json(posts),
    },
    "annotation_round": {"post_filter": in_json(post_filter)},
    "annotation_storedframe": {"first_post_id": lambda old, shifts: shifts[POST].mention(old)},
    "annotation_release": {
        "last_post_id": bound_in(POST),
        "outcomes": in_json(
            lambda old, shifts: {outcome: posts(ids, shifts) for outcome, ids in old.items()}
        ),
    },
    "annotation_suggestion": {"similar": in_json(posts)},
    "modeling_version": {
        "learned_from": in_json(lambda old, shifts: old | {"posts": posts(old["posts"], shifts)})
    },
    "modeling_experiment": {
        "labels": in_json(lambda old, shifts: [[shifts[POST].mention(post), y] for post, y in old])
    },
}
