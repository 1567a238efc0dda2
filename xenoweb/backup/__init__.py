"""The whole site in one file, which any later release restores into either database."""
