"""Frozen, checksummed bundles of a study's labels, for publication."""
