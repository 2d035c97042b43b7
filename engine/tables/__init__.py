"""The documents' tables with typed columns and keys, and read-only queries over them. Nothing here reads a question."""
