"""A conversation as a Word, Excel, PDF, Markdown or text file. Documents' and models' text stays text in each."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from citewell.engine.base.files import replacing, write_atomically
from citewell.engine.evidence.types import Answer
from citewell.engine.library.types import Source
from citewell.engine.spreadsheets.text import cell_text
from citewell.resources.messages import tr


class Exchanged(Protocol):
    @property
    def question(self) -> str: ...

    @property
    def answer(self) -> Answer: ...


def export(exchanges: Sequence[Exchanged], path: Path) -> None:
    """By the name's ending; Markdown where that is none of the others."""
    suffix = path.suffix.lower()
    if suffix in (".docx", ".xlsx"):
        with replacing(path) as temporary:
            (_write_word if suffix == ".docx" else _write_workbook)(exchanges, temporary)
    elif suffix == ".pdf":
        from citewell.engine.documents.typesetting import pdf_of

        write_atomically(path, pdf_of(path, [as_html(exchanges)]))
    elif suffix == ".txt":
        write_atomically(path, "\n\n\n".join(f"{each.question}\n\n{plain(each.answer)}" for each in exchanges) + "\n")
    else:
        write_atomically(path, markdown(exchanges))


def plain(answer: Answer) -> str:
    citations = [f"{address}: “{quote}”" for address, quote in _quotes(answer)]
    return "\n\n".join(filter(None, [_shown(answer), answer.note, "\n".join(citations)]))


def markdown(exchanges: Sequence[Exchanged]) -> str:
    parts = []
    for each in exchanges:
        lines = "  \n".join(map(_escaped, _shown(each.answer).splitlines()))
        parts += [f"## {_escaped(each.question)}", lines, _escaped(each.answer.note)]
        parts += [f"> {_escaped(quote)}\n>\n> — {_escaped(address)}" for address, quote in _quotes(each.answer)]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_html(exchanges: Sequence[Exchanged]) -> str:
    def element(tag: str, look: str, text: str) -> str:
        return f'<{tag} class="{look}">{html.escape(cell_text(text))}</{tag}>' if text else ""

    parts = []
    for each in exchanges:
        parts += [
            element("h2", "", each.question),
            *(element("p", "", line) for line in _shown(each.answer).split("\n")),
        ]
        parts.append(element("p", "aside", each.answer.note))
        parts += [element("p", "quote", f"{address}: “{quote}”") for address, quote in _quotes(each.answer)]
    return "".join(parts)


def one_line(text: str) -> str:
    return " ".join(text.split())


def _shown(answer: Answer) -> str:
    return answer.marked if len(answer.sentences) > 1 else answer.text


def _quotes(answer: Answer) -> list[tuple[str, str]]:
    """Each source's address and quote, numbered where the text has marks."""
    is_marked = _shown(answer) != answer.text
    return [
        (f"[{number}] " * is_marked + _address(source), one_line(source.quote))
        for number, source in enumerate(answer.sources, 1)
    ]


def _address(source: Source) -> str:
    return ", ".join(filter(None, [source.file, tr("p. {page}", page=source.page), source.place]))


def _escaped(text: str) -> str:
    """A document's text must not become markup, least of all an image that a viewer would fetch."""
    return "".join(f"\\{letter}" if letter in "\\`*_[]<>#" else letter for letter in one_line(text))


def _write_word(exchanges: Sequence[Exchanged], path: Path) -> None:
    import docx

    word = docx.Document()
    for each in exchanges:
        paragraphs = [(each.question, "Heading 2"), *((line, "Normal") for line in _shown(each.answer).splitlines())]
        paragraphs += [(each.answer.note, "Caption")]
        paragraphs += [(f"{address}: “{quote}”", "Quote") for address, quote in _quotes(each.answer)]
        for text, style in paragraphs:
            if text:
                word.add_paragraph(cell_text(text), style)
    word.save(str(path))


def _write_workbook(exchanges: Sequence[Exchanged], path: Path) -> None:
    """A row for each source of each sentence."""
    from xlsxwriter import Workbook

    columns = {tr("Question"): 40, tr("Answer"): 60, tr("File"): 24, tr("Page"): 8, tr("Quote"): 60, tr("Note"): 30}
    rows: list[tuple[str | int, ...]] = []
    for each in exchanges:
        answer = each.answer
        for text, sources in [(part.text, part.sources) for part in answer.sentences] or [
            (answer.text, answer.sources)
        ]:
            cited: list[tuple[str | int, ...]] = [
                (source.file, source.page, one_line(source.quote)) for source in sources
            ] or [("", "", "")]
            rows += [(each.question, text, *cells, answer.note) for cells in cited]
    with Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet, wrapped = book.add_worksheet(), book.add_format({"text_wrap": True, "valign": "top"})
        for position, width in enumerate(columns.values()):
            sheet.set_column(position, position, width, wrapped)
        sheet.write_row(0, 0, list(columns), book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, [cell_text(cell) if isinstance(cell, str) else cell for cell in row])
