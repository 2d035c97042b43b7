"""One module a format, each with `read(file: File) -> Document` and a line in FORMATS."""

from dataclasses import dataclass

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Format:
    reader: str
    suffixes: tuple[str, ...]
    signatures: tuple[bytes, ...] = ()
    """How such a file starts. Text has none."""
    part: str = ""
    """What its ZIP holds."""


FORMATS = (
    Format("pdf", (".pdf",), (b"%PDF-",)),
    Format("word", (".docx", ".docm"), (ZIP,), "word/document"),
    Format("odt", (".odt",), (ZIP,), "content.xml"),
    Format("slides", (".pptx",), (ZIP,), "ppt/presentation.xml"),
    Format("workbook", (".xlsx", ".xlsm"), (ZIP,), "xl/workbook.xml"),
    Format("workbook", (".csv", ".tsv")),
    Format("web", (".html", ".htm", ".xhtml")),
    Format("markdown", (".md", ".markdown")),
    Format("plain", (".txt",)),
)
