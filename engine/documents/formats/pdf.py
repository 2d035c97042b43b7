"""A PDF, read in one process. A file on disk has its pages shared out instead, by `reader`."""

from citewell.engine.documents.files import File
from citewell.engine.documents.pdf.read import read_pdf
from citewell.engine.documents.types import Document


def read(file: File) -> Document:
    return read_pdf(file.path, file.data(), file.password, file.depth)
