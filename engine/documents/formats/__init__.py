"""One module a format, each with `read(file: File) -> Document` and a line in `registry.FORMATS`."""
