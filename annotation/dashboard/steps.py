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
    needed: bool = True


def steps_for(member: Member, overview: Overview) -> list[Step]:
    study, posts = member.study, overview.posts
    # A file that came fully labelled needs neither experts nor batches.
    to_label = not 0 < posts.total <= posts.labelled + posts.duplicates
    decided = Decision.objects.filter(study=study).exclude(guidelines_version=None).exists()
    starter = study.guidelines.filter(version=1).values("text")
    return [
        Step(
            "Import posts",
            "Bring a spreadsheet or another file of posts, with or without labels.",
            "import",
            done=posts.total > 0,
            allowed=member.is_admin,
        ),
        Step(
            "Write the guidelines",
            "Adapt the starter text to your study, so that everyone means the same by xenophobic.",
            "guidelines",
            done=study.guidelines.exclude(text__in=starter).exists(),
            allowed=member.is_admin,
            # A team that has begun to label has chosen to keep the starter text.
            needed=to_label and not overview.days[-1].labels_so_far,
        ),
        Step(
            "Invite people",
            "Experts label the posts. Reviewers check the labels and settle disputes.",
            "people",
            done=any(expert.active for expert in overview.experts),
            allowed=member.is_admin,
            needed=to_label,
        ),
        Step(
            "Make batches",
            "Hand out posts. Give some to two experts, to learn how far they agree.",
            "batch-new",
            done=overview.progress.total > 0,
            allowed=member.is_admin,
            needed=to_label,
        ),
        Step(
            "Review",
            "Confirm the xenophobic labels, and decide where the experts differ.",
            "review",
            done=decided and not posts.backlog,
            allowed=member.is_reviewer,
            needed=to_label or posts.backlog > 0,
        ),
        Step(
            "Train a model",
            "It learns readable patterns from the labels, and helps to choose the next posts.",
            "model",
            done=study.model_version > 0,
            allowed=member.is_admin,
        ),
        Step(
            "Measure",
            "Label a round that is drawn by chance, to learn how much xenophobia there is, when and where.",
            "findings",
            done=posts.xenophobic_share is not None and not posts.estimate.uncovered,
            allowed=True,
        ),
        Step(
            "Export",
            "Download the posts with their labels, at any time and as often as you like.",
            "export",
            done=False,
            allowed=member.is_admin,
        ),
    ]
