class TooFewLabels(ValueError):
    """There is too little to learn from. The message says what is needed."""


class OutdatedModel(ValueError):
    """The model learned from features that this release lacks. The message says what to do."""
