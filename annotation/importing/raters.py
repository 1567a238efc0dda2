"""The members that a file's raters become."""

import unicodedata

from annotation.errors import Refused
from annotation.importing.limits import MAX_RATERS
from annotation.importing.records import Opinion
from annotation.models import MAX_GROUP_LENGTH, NO_GROUP, Member, Study


class Raters:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.members = {member.name: member for member in study.members.all()}
        self.spellings = {folded(name): name for name in self.members if not self.account_id(name)}
        # For each name, the accounts that have or once had it.
        self.bearers: dict[str, list[int]] = {}
        for member in self.members.values():
            if member.user_id:
                for name in (member.name, *member.former_names):
                    self.bearers.setdefault(name, []).append(member.id)

    def account_id(self, name: str) -> int | None:
        member = self.members.get(name)
        return member.id if member and member.user_id else None

    def name_for(self, rater: str) -> str:
        """A shared name is no proof that the rater is the person who has that account."""
        while self.account_id(rater):
            rater = f"{rater[-139:]} (imported)"
        return rater

    def id_for(self, opinion: Opinion, *, exactly: bool) -> int:
        """Unless `exactly`, "ANA" is the "Ana" of an earlier row."""
        name = self.name_for(opinion.rater)
        if name not in self.members and not exactly:
            name = self.spellings.get(folded(name), name)
        if name not in self.members:
            if len(self.members) >= MAX_RATERS:
                raise Refused(f"There are more than {MAX_RATERS:,} raters. Check which column names them.")
            group = opinion.discipline[:MAX_GROUP_LENGTH] or NO_GROUP
            self.members[name] = self.study.members.create(name=name, group=group)
            self.spellings[folded(name)] = name
        return self.members[name].id


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def remove_idle_raters(study: Study) -> None:
    """Remove raters from files who are left without a label or a decision."""
    for rater in Member.objects.filter(study=study, user=None):
        if not (rater.labels.exists() or rater.decisions.exists()):
            rater.delete()
