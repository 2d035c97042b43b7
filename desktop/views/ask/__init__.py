"""Ask: conversations with the library."""
