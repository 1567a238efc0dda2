"""Features, contrast patterns, recipes and evaluation, with a thin Django layer in `site`."""
