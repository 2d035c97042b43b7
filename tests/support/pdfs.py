"""Reads a PDF that is painted in memory."""

from pathlib import Path

import pymupdf

from citewell.engine.documents.pdf.read import read_pdf


def read_painted(*painters):
    """One page for each function."""
    with pymupdf.open() as pdf:
        for paint in painters:
            paint(pdf.new_page())
        return read_pdf(Path("painted.pdf"), pdf.tobytes())
