"""Removing, clearing and rebuilding what the data folder holds."""
