"""Rebuilds a reader's weights: python -m modeling.features.build READER --data FOLDER."""
