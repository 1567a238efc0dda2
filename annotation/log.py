from annotation.models import Event, Member, Study


def log_action(study: Study, actor: Member | None, action: str) -> None:
    """Add a sentence to the study's log. Never pass a secret or a post's text."""
    Event.objects.create(study=study, actor=actor, action=action)
