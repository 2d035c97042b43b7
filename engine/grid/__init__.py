"""The same questions, asked of every document."""
