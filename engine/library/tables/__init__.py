"""The documents' tables with typed columns, and read-only queries over them."""
