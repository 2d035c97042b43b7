"""Score: a questionnaire over reports."""
