"""Reading the files that researchers bring, and adding their posts and labels to a study."""
