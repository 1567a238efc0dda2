"""The pages. All but "Try a text" read only stored rows and JSON."""
