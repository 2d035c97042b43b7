"""The formats that are read, each by the module of `formats` that its line names."""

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
    lends_name: bool = False
    """Programs give its name to what they export in other formats, so the content decides."""


FORMATS = (
    Format("pdf", (".pdf",), (b"%PDF-",)),
    Format("word", (".docx", ".docm"), (ZIP,), "word/document"),
    Format("odt", (".odt",), (ZIP,), "content.xml"),
    Format("slides", (".pptx",), (ZIP,), "ppt/presentation.xml"),
    Format("workbook", (".xlsx", ".xlsm"), (ZIP,), "xl/workbook.xml"),
    Format("workbook", (".ods",), (ZIP,), "content.xml"),
    Format("old_word", (".doc",), (OLE,), lends_name=True),
    Format("workbook", (".xls",), (OLE,), lends_name=True),
    Format("rtf", (".rtf",), (b"{\\rtf",), lends_name=True),
    Format("mail", (".msg",), (OLE,)),
    Format("picture", (".png", ".jpg", ".jpeg", ".tif", ".tiff"), (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")),
    Format("mail", (".eml",)),
    Format("workbook", (".csv", ".tsv")),
    Format("web", (".html", ".htm", ".xhtml")),
    Format("markdown", (".md", ".markdown")),
    Format("plain", (".txt",)),
)
