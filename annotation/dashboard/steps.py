"""The way through a study, as a checklist."""

from dataclasses import dataclass

from annotation.dashboard.overview import Overview
from annotation.models import Decision, Member


@dataclass(frozen=True)
class Step:
    title: str
    why: str
    url_name: str
    done: bool
    # Whether the person who is looking may open that page.
    allowed: bool


def steps_for(member: Member, overview: Overview) -> list[Step]:
    study, posts = member.study, overview.posts
    # A file that came fully labelled needs neither experts nor batches.
    all_labelled = 0 < posts.total <= posts.labelled + posts.duplicates
    decided = Decision.objects.filter(study=study).exists()
    return [
        Step(
            "Import posts",
            "Bring a spreadsheet or another file of posts, with or without labels.",
            "import",
            done=posts.total > 0,
            allowed=member.is_admin,
        ),
        Step(
            "Invite people",
            "Experts label the posts. Reviewers check the labels and settle disputes.",
            "people",
            done=all_labelled or any(expert.active for expert in overview.experts),
            allowed=member.is_admin,
        ),
        Step(
            "Make batches",
            "Hand out posts. Give some to two experts, to learn how far they agree.",
            "batch-new",
            done=all_labelled or overview.progress.total > 0,
            allowed=member.is_admin,
        ),
        Step(
            "Review",
            "Confirm the xenophobic labels, and decide where the experts differ.",
            "review",
            done=(decided or all_labelled) and not posts.backlog,
            allowed=member.is_reviewer,
        ),
        Step(
            "Train a model",
            "It learns readable patterns from the labels, and helps to choose the next posts.",
            "model",
            done=study.model_version > 0,
            allowed=member.is_admin,
        ),
        Step(
            "Export",
            "Download the posts with their labels, at any time and as often as you like.",
            "export",
            done=False,
            allowed=member.is_admin,
        ),
    ]
