from django.dispatch import Signal

# Sent with `study` and `post_ids` (at most a few hundred) inside the transaction that erases those posts,
# so that whatever was derived from their text goes with it.
posts_erased = Signal()
