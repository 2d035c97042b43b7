"""Questionnaires over company reports, and their scoring."""
