"""The five jobs. Nothing here imports Qt."""
