"""One view for each entry of the sidebar."""
