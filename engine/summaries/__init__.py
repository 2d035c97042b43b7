"""Summaries of documents of any length, and their ROUGE."""
