"""The one entry point for questions: picks look-up, program or whole-document reading."""
