"""Which version of the guidelines each person has been shown."""

from difflib import ndiff

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.models import Member
from annotation.pages import page
from annotation.studies.actions import guidelines_of
from annotation.studies.starter import guidelines_in


def note_read(member: Member, version: int) -> None:
    if member.guidelines_seen < version <= member.study.guidelines_version:
        member.guidelines_seen = version
        Member.objects.filter(id=member.id, guidelines_seen__lt=version).update(guidelines_seen=version)


def version_shown(member: Member, on_their_page: int | None) -> int:
    """What a label or decision records. A newcomer starts under the present version."""
    if not member.guidelines_seen:
        note_read(member, member.study.guidelines_version)
    return min(on_their_page or member.guidelines_seen, member.study.guidelines_version)


def unread_changes(request: HttpRequest, member: Member) -> HttpResponse | None:
    """What to show in place of the desk, until the member has been shown the present guidelines."""
    study = member.study
    read = request.POST.get("read", "")
    if read.isdecimal() and len(read) < 10:
        note_read(member, int(read))
        return redirect(request.get_full_path())
    if version_shown(member, None) == study.guidelines_version:
        return None
    old, new = study.guidelines.get(version=member.guidelines_seen), guidelines_of(study)
    before, after = (guidelines_in(one.text, request.LANGUAGE_CODE).splitlines() for one in (old, new))
    lines = [line for line in ndiff(before, after) if line[2:].strip()]
    return page(
        request,
        member,
        "studies/changed_guidelines.html",
        guidelines=new,
        added="\n\n".join(line[2:] for line in lines if line[0] == "+"),
        removed="\n\n".join(line[2:] for line in lines if line[0] == "-"),
        earlier=old,
    )
