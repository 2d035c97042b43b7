"""Stored collections of documents, and search over them."""
