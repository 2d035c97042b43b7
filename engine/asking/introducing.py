"""What each document is, and some questions to start with. They come from titles and headings, so they are instant."""

from collections import Counter
from itertools import cycle
from textwrap import shorten

from citewell.engine.documents.types import Document
from citewell.engine.evidence.rivals import editions_of
from citewell.engine.library.cards import Card
from citewell.engine.library.library import Library
from citewell.engine.library.types import Introduction
from citewell.engine.summaries.lines import title_of, unnumbered
from citewell.resources.messages import tr

_MOST_DOCUMENTS, _MOST_SUBJECTS, _QUESTIONS = 5, 3, 3
_LONGEST_SUBJECT, _LONGEST_TITLE = 45, 90


def introduction_to(library: Library) -> Introduction:
    every = library.cards()
    cards = sorted(every, key=lambda card: -card.id)[:_MOST_DOCUMENTS]
    documents = {card: library.document(card.id) for card in cards}
    lines = tuple((card.file, _described(document)) for card, document in documents.items())
    # The first document's first question, the second one's second, and so on, so that they differ in kind.
    offered = [own for card in cards if (own := _questions(card, documents[card]))]
    questions = [own[at % len(own)] for at, own in zip(range(_QUESTIONS), cycle(offered), strict=False)]
    if cards and len(editions := editions_of(cards[0], cards, library)) > 1:
        questions.insert(0, tr("What changed between {old} and {new}?", old=editions[1].label, new=editions[0].label))
    return Introduction(lines, tuple(dict.fromkeys(questions))[:_QUESTIONS])


def _described(document: Document) -> str:
    if sheets := _sheets(document):
        return tr(
            "A workbook with the sheets {names}.", names=shorten(", ".join(sheets), _LONGEST_TITLE, placeholder="…")
        )
    opening = title_of(document) or next((block.text for block in document.blocks), "")
    pages = tr("1 page") if len(document.pages) == 1 else tr("{count} pages", count=len(document.pages))
    subjects = "; ".join(_subjects(document))
    covers = tr("It covers: {subjects}.", subjects=subjects) if subjects else ""
    return f"{shorten(opening, _LONGEST_TITLE, placeholder='…').rstrip('.')} ({pages}). {covers}".strip()


def _questions(card: Card, document: Document) -> list[str]:
    if sheets := _sheets(document):
        return [tr("How many rows does {sheet} have?", sheet=sheet) for sheet in sheets]
    about = [tr("What does {name} say about {subject}?", name=card.label, subject=each) for each in _subjects(document)]
    return [
        tr("Summarise {name}", name=card.label),
        *about[:1],
        tr("List all dates and deadlines in {name}", name=card.label),
        tr("List all amounts in {name}", name=card.label),
    ]


def _subjects(document: Document) -> list[str]:
    """The outermost headings that have the most text under them."""
    title, sizes = title_of(document), Counter[str]()
    for block in document.blocks:
        heading = next((unnumbered(each).rstrip(".:") for each in block.headings if each != title), "")
        if block.kind == "body" and any(map(str.isalpha, heading)) and len(heading) <= _LONGEST_SUBJECT:
            sizes[heading] += len(block.text)
    return [heading for heading, _ in sizes.most_common(_MOST_SUBJECTS)]


def _sheets(document: Document) -> list[str]:
    """Of a workbook, the longest first."""
    rows = Counter(
        each.page for block in document.blocks if block.kind == "table" for each in block.sentences if each.place
    )
    is_workbook = all(page.label for page in document.pages) and not any(page.estimated for page in document.pages)
    return [document.pages[page - 1].label or "" for page, _ in rows.most_common()] if is_workbook else []
