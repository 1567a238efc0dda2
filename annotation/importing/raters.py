"""The members that a file's raters become."""

import unicodedata
from collections.abc import Iterable

from annotation.errors import Refused
from annotation.importing.limits import MAX_RATERS
from annotation.importing.records import Opinion
from annotation.models import MAX_GROUP_LENGTH, NO_GROUP, Member, Study


class Raters:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.members = {member.name: member for member in study.members.all()}
        self.accounts = {name for name, member in self.members.items() if member.user_id}
        self.spellings = {folded(name): name for name in self.members if name not in self.accounts}
        self.groups = {folded(member.group): member.group for member in self.members.values()}
        # For each name, the accounts that have or once had it.
        self.bearers: dict[str, list[int]] = {}
        for member in (self.members[name] for name in self.accounts):
            for name in (member.name, *member.former_names):
                self.bearers.setdefault(name, []).append(member.id)

    def name_for(self, rater: str) -> str:
        """A shared name is no proof that the rater is the person who has that account."""
        while rater in self.accounts:
            rater = f"{rater[-139:]} (imported)"
        return rater

    def id_for(self, opinion: Opinion, exactly: bool) -> int:
        if (name := self.spelled(opinion, exactly)) not in self.members:
            self.add([(opinion, exactly)])
        return self.members[name].id

    def spelled(self, opinion: Opinion, exactly: bool) -> str:
        """Unless `exactly`, "ANA" is the "Ana" of an earlier row."""
        name = self.name_for(opinion.rater)
        return name if exactly or name in self.members else self.spellings.setdefault(folded(name), name)

    def add(self, opinions: Iterable[tuple[Opinion, bool]]) -> None:
        """All in one write, which thousands of raters need."""
        new = {}
        for opinion, exactly in opinions:
            if (name := self.spelled(opinion, exactly)) not in self.members and name not in new:
                group = " ".join(opinion.discipline.split())[:MAX_GROUP_LENGTH] or NO_GROUP
                group = self.groups.setdefault(folded(group), group)
                new[name] = Member(study=self.study, name=name, group=group)
        if len(self.members) + len(new) > MAX_RATERS:
            raise Refused(f"There are more than {MAX_RATERS:,} raters. Check which column names them.")
        Member.objects.bulk_create(new.values())
        self.members |= new


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
