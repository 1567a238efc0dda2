"""How much xenophobia there is, when and where, estimated from the posts that were drawn by chance."""
