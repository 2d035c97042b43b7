"""Every job. Nothing here imports Qt."""
