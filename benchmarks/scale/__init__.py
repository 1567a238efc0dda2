"""One study that grows to a million posts, timed at each size."""
