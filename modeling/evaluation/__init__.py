"""Metrics, folds and the paper's experiment. Nothing is imported here, so that the site starts quickly."""
