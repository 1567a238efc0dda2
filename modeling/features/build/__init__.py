"""Rebuilds the shipped scorer weights: python -m modeling.features.build --data FOLDER."""
