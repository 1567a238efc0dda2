class Refused(Exception):
    """Something cannot be done. The message is for the user: it names the cause and what to do."""


class Conflict(Refused):
    """What the user saw has changed since."""
