"""The largest input that is read. Each limit is checked before the work that it guards."""

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_TEXT_BYTES = 100 * MEGABYTE
"""For TXT, Markdown, CSV and HTML, which are all text."""
MAX_UNPACKED_BYTES = 2048 * MEGABYTE
MAX_UNPACKED_XML_BYTES = 500 * MEGABYTE
MAX_PAGES = 20_000
MAX_CELLS = 5_000_000
LONG_SHEET_ROWS, LONG_SHEET_OPENING = 20_000, 1_000
"""Of a sheet with more rows than the first, only the second many are kept as text. Queries read them all."""
MAX_NESTING = 5
"""Of attachments within attachments."""
SILENCE_SECONDS = 120.0
"""A parser that finishes no page for this long has hung. Large files get longer."""
