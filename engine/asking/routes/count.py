"""Pages, documents and mentions, counted exactly and without the model."""

import re
from collections import Counter

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.documents import by_document, documents_meant, means_documents, readable_documents
from citewell.engine.evidence.types import Answer
from citewell.engine.library.types import DocumentInfo, Source
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language, stems
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr_in

_MOST_SOURCES = 20


def answer(asked: Asked) -> Answer | None:
    question = fold(asked.typed)
    if (found := pattern("asking.pages").search(question)) and means_documents(_subject(found), asked):
        return asked.answer("\n".join(by_document({info: str(info.pages) for info in documents_meant(asked)})), 1.0)
    if pattern("asking.files").search(question):
        return asked.answer(str(len(readable_documents(asked))), 1.0)
    if found := pattern("asking.files_mentioning").search(question):
        return _mentions(_subject(found), asked, by_file=True)
    if found := pattern("asking.mentions").search(question):
        return _mentions(_subject(found), asked, by_file=False)
    return None


def _subject(found: re.Match[str]) -> str:
    return "".join(filter(None, found.groups()))


def _mentions(phrase: str, asked: Asked, by_file: bool) -> Answer:
    """Over every sentence, in any inflected form."""
    documents = readable_documents(asked) if by_file else documents_meant(asked)
    counts, sources = Counter[DocumentInfo](), list[Source]()
    for info in documents:
        asked.job.check()
        document = asked.library.document(info.id)
        language = detect_language(" ".join(page.text[:250] for page in document.pages[:8]), asked.language)
        wanted = stems(phrase, language)
        for block in document.blocks if wanted else ():
            for sentence in block.sentences:
                printed = " ".join(document.pages[span.page - 1].text[span.start : span.end] for span in sentence.spans)
                found = stems(printed, language)
                if count := sum(found[at : at + len(wanted)] == wanted for at in range(len(found))):
                    if not (by_file and info in counts) and len(sources) < _MOST_SOURCES:
                        sources.append(asked.library.source(info.id, [sentence], block.headings))
                    counts[info] += count
    files = f"{len(counts)}: {', '.join(info.file for info in counts)}".rstrip(": ")
    pages = sum(info.pages - info.unreadable_pages for info in documents)
    note = tr_in(asked.language, "Counted over all {total} pages.", total=pages)
    return asked.answer(files if by_file else str(counts.total()), 1.0, sources, note=note)
