"""Collecting posts from X and Mastodon. Only the job imports their client libraries."""
