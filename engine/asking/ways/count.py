"""Counts pages, documents and the mentions of a phrase, exactly."""

from collections import Counter

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.evidence.outline import Outline
from citewell.engine.evidence.types import Cited, Search
from citewell.engine.library.types import DocumentInfo, Source
from citewell.engine.text.language import detect_language, stems
from citewell.resources.messages import tr_in

_MOST_SOURCES = _MOST_LISTED = 20
_EXACT = {"exact": 1.0}


def applies(asked: Asked, search: Search) -> bool:
    return True


def answer(asked: Asked, plan: Plan) -> Draft | None:
    documents = [each for each in asked.library.documents(plan.search.paths) if each.state != "set aside"]
    if plan.form == "size":
        pages = {document: document.pages for document in documents}
        text = tr_in(
            asked.language, "Documents: {documents}. Pages: {pages}.", documents=len(pages), pages=sum(pages.values())
        )
        return Draft([Cited(text)], _EXACT, [_listed(pages)])
    # Only the asker's own words are counted, never the model's.
    phrase, typed = stems(plan.question, asked.language), stems(asked.mended, asked.language)
    return _mentions(asked, plan.question, documents) if phrase and set(phrase) < set(typed) else None


def _mentions(asked: Asked, phrase: str, documents: list[DocumentInfo]) -> Draft:
    """Over every sentence, in any inflected form."""
    counts, sources = Counter[DocumentInfo](), list[Source]()
    for info in documents:
        asked.job.check()
        outline = Outline(asked.library.document(info.id))
        language = detect_language(" ".join(page.text[:250] for page in outline.document.pages[:8]), asked.language)
        wanted = stems(phrase, language)
        for position, block in enumerate(outline.blocks):
            for index, sentence in enumerate(block.sentences):
                found = stems(outline.printed((position, index)), language)
                if count := sum(found[at : at + len(wanted)] == wanted for at in range(len(found))):
                    if info not in counts or len(sources) < _MOST_SOURCES:
                        sources.append(asked.library.source(info.id, [sentence], block.headings))
                    counts[info] += count
    text = tr_in(asked.language, "Mentions of “{phrase}”: {count}.", phrase=phrase, count=counts.total())
    pages = sum(info.pages - info.unreadable_pages for info in documents)
    note = tr_in(asked.language, "Counted over all {total} pages.", total=pages)
    return Draft([Cited(f"{text} {_listed(counts)}".strip(), tuple(sources))], _EXACT, [note])


def _listed(counts: dict[DocumentInfo, int]) -> str:
    parts = [f"{info.file} ({count})" for info, count in counts.items()]
    return ", ".join([*parts[:_MOST_LISTED], *["…"] * (len(parts) > _MOST_LISTED)])
