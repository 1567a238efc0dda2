"""The same actions and reads as the pages, as an API."""
