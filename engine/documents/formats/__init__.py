"""One reader for each format other than PDF. Each has `read(path) -> Document`."""
