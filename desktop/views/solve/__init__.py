"""Solve: programs that a person can edit and run on."""
