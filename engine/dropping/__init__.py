"""Sorts dropped files by the job that they are for."""
