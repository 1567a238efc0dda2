"""The list of posts, and the page of one post."""
