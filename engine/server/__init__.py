"""Ways in for other programs: an OpenAI-compatible endpoint, and MCP."""
