from itertools import count

from django.db import transaction

from annotation.errors import Conflict, Refused
from annotation.exporting.actions import Download, file_name
from annotation.exporting.table import judged_by_others
from annotation.importing.storing import LANE
from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import Bundle, Job, Member, Release, Study
from annotation.releases.comparing import outcomes_of

MAX_NAME_LENGTH = 60
MAX_LICENCE_LENGTH = 200


@transaction.atomic
def start_release(
    *,
    study: Study,
    by: Member | None,
    name: str = "",
    licence: str = "",
    with_text: bool = False,
    labelled_only: bool = False,
) -> Job:
    name = " ".join(name.split()) or next_name(study)
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A release's name has at most {MAX_NAME_LENGTH} characters.")
    if not study.post_count:
        raise Refused("The study has no posts to release. Import or collect some first.")
    check_name_is_free(study, name)
    options = {"name": name, "licence": licence, "with_text": with_text, "labelled_only": labelled_only}
    return queue.enqueue(
        study=study, kind="release", title=f"Making the release “{name}”", by=by, lane=LANE, **options
    )


def next_name(study: Study) -> str:
    taken = {name.lower() for name in study.releases.values_list("name", flat=True)}
    return next(name for number in count(len(taken) + 1) if (name := f"v{number}") not in taken)


def check_name_is_free(study: Study, name: str) -> None:
    if study.releases.filter(name__iexact=name).exists():
        raise Conflict(f"There is already a release called “{name}”, and it cannot change. Use another name.")


def download_release(*, release: Release, by: Member | None, with_text: bool) -> Download:
    bundle = release.bundles.filter(with_text=with_text).first()
    if bundle is None:
        raise Refused(f"The release “{release.name}” was made without text.")
    if bundle.file is None:
        raise Refused(
            f"The text of “{release.name}” was withdrawn when a post was erased. Make a new release."
        )
    if by and with_text and judged_by_others(by).filter(post__lte=release.last_post_id).exists():
        raise Refused(
            "This file shows how others judged posts that you have yet to label. "
            "Finish your batch first, or ask another admin."
        )
    title = f"{release.name} with text" if with_text else release.name
    log_action(release.study, by, f"Downloaded the release “{title}”")
    return Download(
        file_name(f"{release.study.name} {title}", ".zip"), "application/zip", bundle.file.chunks()
    )


def withdraw_texts(study: Study, post_ids: list[int]) -> None:
    """Delete the bundles that hold the text of any of these posts. Their twins without text remain."""
    building = study.jobs.filter(kind="release", state=Job.State.RUNNING, params__with_text=True)
    queue.fail(building, "A post was erased meanwhile. Make the release again.")
    bundles = Bundle.objects.filter(
        release__study=study, release__last_post_id__gte=min(post_ids), with_text=True
    )
    for bundle in bundles:
        release = bundle.release
        if bundle.file and (not release.labelled_only or outcomes_of(release).keys() & post_ids):
            bundle.file.delete()
            log_action(study, None, f"Deleted the file with text of the release “{release.name}”")
