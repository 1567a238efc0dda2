from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import Guidelines, Member, Study
from annotation.people.members import LEAD_ROLES, add_member
from annotation.studies.starter import STARTER_GUIDELINES

MAX_GUIDELINES_LENGTH = 100_000
SETTINGS = (
    "name",
    "allow_self_review",
    "hide_raters_in_review",
    "hide_model_in_review",
    "daily_cap",
    "break_minutes",
)


@transaction.atomic
def create_study(*, name: str, creator: User | None = None) -> Study:
    study = Study(name=name)
    save_study(study)
    Guidelines.objects.create(study=study, version=1, text=STARTER_GUIDELINES)
    lead = add_member(study=study, user=creator, roles=LEAD_ROLES) if creator else None
    log_action(study, lead, "Created the study")
    return study


@transaction.atomic
def change_settings(*, by: Member, **values: Any) -> Study:
    study = lock_study(by.study)
    changed = {name: value for name, value in values.items() if getattr(study, name) != value}
    for name, value in changed.items():
        setattr(study, name, value)
        log_action(study, by, f"Set “{Study._meta.get_field(name).verbose_name}” to {value}")  # type: ignore[union-attr]
    save_study(study)
    return study


@transaction.atomic
def revise_guidelines(*, by: Member, text: str, based_on: int) -> Guidelines:
    """`based_on` is the version that the writer saw. It need only have had the same text as today's."""
    study = lock_study(by.study)
    current = guidelines_of(study)
    if not study.guidelines.filter(version=based_on, text=current.text).exists():
        raise Conflict("Someone else has changed the guidelines since. Copy your text, then open them again.")
    text = "\n".join(text.strip().splitlines())
    if text == current.text.strip():
        return current
    return publish_guidelines(study, by, text, current.codebook)


def publish_guidelines(
    study: Study, by: Member | None, text: str, codebook: list[Any], what: str = ""
) -> Guidelines:
    """The caller holds the study's lock."""
    study.guidelines_version += 1
    study.save(update_fields=["guidelines_version"])
    log_action(study, by, f"Published version {study.guidelines_version} of the guidelines {what}".strip())
    return Guidelines.objects.create(
        study=study, version=study.guidelines_version, text=text, codebook=codebook
    )


def guidelines_of(study: Study) -> Guidelines:
    return study.guidelines.get(version=study.guidelines_version)


def lock_study(study: Study) -> Study:
    """A fresh copy, locked against other admin actions but not against labelling."""
    return Study.objects.select_for_update(no_key=True).get(id=study.id)


def save_study(study: Study) -> None:
    study.name = study.name.strip()
    if not 0 < len(study.name) <= 100:
        raise Refused(_("A study's name needs 1 to 100 characters."))
    try:
        study.save()
    except IntegrityError:
        raise Conflict(_('There is already a study called "%(name)s".') % {"name": study.name}) from None
