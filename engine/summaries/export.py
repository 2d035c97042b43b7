"""A summary as Markdown or Word, and its notes as a file that can be edited and read back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing, write_atomically
from citewell.engine.base.outputs import check_outputs
from citewell.engine.spreadsheets.text import cell_text
from citewell.engine.summaries.types import Summary, SummarySentence
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import later, tr

UNSUPPORTED = later("no support found")


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in (".md", ".markdown", ".docx"):
        raise InputError(
            tr("{path}: a summary is exported as Markdown or Word. End the name with .md or .docx.", path=path)
        )


def export(summary: Summary, path: str | Path) -> Path:
    """Writes the summary, the evidence for each sentence and the notes as Markdown (.md) or Word (.docx)."""
    path = Path(path)
    check_export_path(path)
    check_outputs([path], [summary.path])
    if path.suffix.lower() == ".docx":
        _write_word(summary, path)
    else:
        write_atomically(path, _markdown(summary))
    return path


def citation(sentence: SummarySentence) -> str:
    pages = ", ".join(map(str, sentence.pages))
    cited = tr("pp. {pages}", pages=pages) if sentence.pages[1:] else _page(pages)
    return cited if sentence.supported else tr(UNSUPPORTED)


def remarks(summary: Summary) -> list[str]:
    counts = {"strategy": summary.strategy, "read": summary.words_read, "total": summary.words_total}
    read = tr("Strategy: {strategy}. The model read {read:,} of the document's {total:,} words.", **counts)
    scores = ", ".join(f"ROUGE-{kind.removeprefix('rouge')} {f1:.1f}" for kind, f1 in (summary.rouge or {}).items())
    return [remark for remark in (read, scores, *summary.warnings) if remark]


def save_notes(notes: Mapping[str, str], path: Path) -> None:
    write_atomically(path, "\n".join(f"## {key}\n{text}\n" for key, text in notes.items()))


def read_notes(path: Path) -> dict[str, str]:
    """Notes as `save_notes` writes them. Text above the first key is a note too."""
    pieces = re.split(r"^#{1,3} +(.+)$", "\n".join(decode_text(path.read_bytes()).splitlines()), flags=re.MULTILINE)
    notes: dict[str, str] = {}
    for key, text in zip(["notes", *map(str.strip, pieces[1::2])], pieces[::2], strict=True):
        notes[key] = f"{notes.get(key, '')}\n{text.strip()}".strip()
    if not any(notes.values()):
        raise InputError(tr("{path}: holds no notes. Write a line like ## key, and the note below it.", path=path))
    return {key: text for key, text in notes.items() if text}


def _page(page: object) -> str:
    return tr("p. {page}", page=page)


def _title(summary: Summary) -> str:
    return tr("Summary of {file}", file=summary.file) if summary.file else tr("Summary")


def _link(summary: Summary, page: int) -> str:
    return f"{Path(summary.path).resolve().as_uri()}#page={page}"


def _plain(text: str) -> str:
    """On one line, with nothing that Markdown or HTML would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>&|~$#]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)]) ", r"\1\\\2 ", escaped)


def _markdown(summary: Summary) -> str:
    def cited(sentence: SummarySentence) -> str:
        links = [f"[{_page(n)}](<{_link(summary, n)}>)" if summary.path else _page(n) for n in sentence.pages]
        return f"{_plain(sentence.text)} ({', '.join(links) or f'**{tr(UNSUPPORTED)}**'})"

    lines = [f"# {_plain(_title(summary))}", "\n".join(map(cited, summary.sentences))]
    lines += [*(f"*{_plain(remark)}*" for remark in remarks(summary)), f"## {tr('Evidence')}"]
    for sentence in summary.sentences:
        if sentence.sources:
            lines += [_plain(sentence.text), *(f"> {_page(s.page)}: {_plain(s.quote)}" for s in sentence.sources)]
    lines.append(f"## {tr('Notes')}")
    for key, text in summary.notes.items():
        lines += [f"### {_plain(key)}", "\n".join(f"- {_plain(line)}" for line in _note_lines(text))]
    return "\n\n".join(lines) + "\n"


def _note_lines(text: str) -> list[str]:
    return [line.removeprefix("- ") for line in text.splitlines() if line.strip()]


def _write_word(summary: Summary, path: Path) -> None:
    import docx
    from docx.enum.text import WD_COLOR_INDEX
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    word = docx.Document()

    def add(text: str, style: str | None = None) -> None:
        word.add_paragraph(cell_text(text), style)

    add(_title(summary), "Heading 1")
    body = word.add_paragraph()
    for sentence in summary.sentences:
        body.add_run(cell_text(f"{sentence.text} "))
        mark = body.add_run(f"[{citation(sentence)}]")
        if not sentence.supported:
            mark.font.highlight_color = WD_COLOR_INDEX.YELLOW
        elif summary.path:
            mark.underline = True
            link = OxmlElement("w:hyperlink")
            target = _link(summary, sentence.pages[0])
            link.set(qn("r:id"), word.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            mark.element.addprevious(link)
            link.append(mark.element)
        body.add_run(" ")
    for remark in remarks(summary):
        add(remark, "Caption")
    add(tr("Evidence"), "Heading 2")
    for sentence in summary.sentences:
        if sentence.sources:
            add(sentence.text)
        for source in sentence.sources:
            add(f"{_page(source.page)}: {' '.join(source.quote.split())}", "Quote")
    add(tr("Notes"), "Heading 2")
    for key, text in summary.notes.items():
        add(key, "Heading 3")
        for line in _note_lines(text):
            add(line, "List Bullet")
    with replacing(path) as temporary:
        word.save(str(temporary))
