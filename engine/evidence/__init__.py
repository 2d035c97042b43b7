"""Choosing the sentences worth reading, and quoting them."""
