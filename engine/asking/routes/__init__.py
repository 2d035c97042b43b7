"""The ways of answering, one to a file."""
