"""Language models and encoders: catalogue, download, conversion and runtime."""
