"""From a file to pages and passages, each with its place on the page."""
