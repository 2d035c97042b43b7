"""A language model on the user's own server."""
