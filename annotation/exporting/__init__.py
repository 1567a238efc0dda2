"""A study's posts and labels as files. docs/export.md describes the formats."""
