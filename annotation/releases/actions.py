from dataclasses import replace
from itertools import count
from typing import Any

from django.db import transaction

from annotation.errors import Conflict, Refused
from annotation.exporting.actions import Download, file_name
from annotation.exporting.table import refuse_while_scoring
from annotation.importing.storing import LANE
from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import Bundle, Job, Member, Post, Release, StoredFile, Study
from annotation.posts.blindness import hand_over_whole
from annotation.releases.comparing import outcomes_of
from annotation.releases.options import MAX_NAME_LENGTH, Options


@transaction.atomic
def start_release(*, study: Study, by: Member | None, **choices: Any) -> Job:
    """`choices` are those of `Options`."""
    options = Options(**choices)
    options = replace(options, name=" ".join(options.name.split()) or next_name(study))
    check_options(study, options)
    title = f"Making the release “{options.name}”"
    return queue.enqueue(study=study, kind="release", title=title, by=by, lane=LANE, **options.as_params())


def check_options(study: Study, options: Options) -> None:
    """Called again when the job's turn comes."""
    if len(options.name) > MAX_NAME_LENGTH:
        raise Refused(f"A release's name has at most {MAX_NAME_LENGTH} characters.")
    if study.releases.filter(name__iexact=options.name).exists():
        raise Conflict(
            f"There is already a release called “{options.name}”, and it cannot change. Use another name."
        )
    if options.url and not options.url.startswith(("https://", "http://")):
        raise Refused("The data set's address must start with https://.")
    if unknown := [name for name in options.fields if name not in study.field_names]:
        raise Refused(
            f"The posts have no field “{unknown[0]}”. Their fields: {', '.join(study.field_names) or 'none'}."
        )
    if not study.post_count:
        raise Refused("The study has no posts to release. Import or collect some first.")
    if options.posts.uses_model:
        refuse_while_scoring(study)
    if not options.chosen_posts(study).exists():
        cause = "no post passes the filter" if options.posts else "nobody has labelled a post yet"
        raise Refused(f"The release would be empty, because {cause}.")


@transaction.atomic
def delete_release(*, release: Release, by: Member | None) -> None:
    StoredFile.objects.filter(id__in=list(release.bundles.values_list("file", flat=True))).delete()
    release.delete()
    log_action(release.study, by, f"Deleted the release “{release.name}”")


def next_name(study: Study) -> str:
    taken = {name.lower() for name in study.releases.values_list("name", flat=True)}
    return next(name for number in count(len(taken) + 1) if (name := f"v{number}") not in taken)


def download_release(*, release: Release, by: Member | None, with_text: bool) -> Download:
    bundle = release.bundles.filter(with_text=with_text).first()
    if bundle is None:
        raise Refused(f"The release “{release.name}” was made without text.")
    if bundle.file is None:
        raise Refused(
            f"The text of “{release.name}” was withdrawn when a post was erased. Make a new release."
        )
    hand_over_whole(by, Post.objects.filter(study=release.study, id__lte=release.last_post_id))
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
