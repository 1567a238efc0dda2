class TooFewLabels(ValueError):
    """There is too little to learn from. The message says what is needed."""
