"""Each kind of file, read as rows of named cells."""
