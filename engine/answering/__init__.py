"""From a question to an answer with sources, or a refusal."""
