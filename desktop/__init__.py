"""The window: one view per job, with no logic of its own."""
