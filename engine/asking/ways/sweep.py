"""Requests about whole documents: a list of everything of a kind, a summary, or an answer from any page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import conclude, is_sure
from citewell.engine.asking.routing import chances_of_labels
from citewell.engine.asking.ways import read
from citewell.engine.base.prompts import fields_of
from citewell.engine.evidence.types import Cited, Search
from citewell.engine.library.cards import Card
from citewell.engine.library.types import Hit, Source
from citewell.engine.summaries.briefing import Briefing, Length
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.lines import Line, lines_of, part_called
from citewell.engine.summaries.listing import Listing, list_items, sought_in
from citewell.engine.summaries.noting import Note
from citewell.engine.summaries.sweeping import SURE, Readers, Sweep
from citewell.resources.messages import tr, tr_in

_LIST_WORDS, _BRIEF_WORDS, _PART_WORDS, _POINT_WORDS, _FEWEST_WORDS = 220, 160, 110, 28, 30
_MOST_SUMMARISED, _MOST_REREAD, _SEARCHED = 5, 4, 60
_SCOPE_TOKENS = 30
_LIKELY_A_LIST = 0.3


def applies(asked: Asked, search: Search) -> bool:
    return True


def answer(asked: Asked, plan: Plan) -> Draft | None:
    if not (cards := asked.library.cards(plan.search.paths)):
        return None
    embedder = asked.library.for_language(asked.language).embedder
    readers = Readers(asked.model, embedder, asked.entailer, asked.job, asked.model_knows)
    return (_summary if plan.form == "summary" else _items)(asked, plan, cards, readers)


def _items(asked: Asked, plan: Plan, cards: Sequence[Card], readers: Readers) -> Draft:
    """The job hears of the answer so far, so that its listener can show it, and keep it if the sweep is stopped."""
    reads_all = plan.form == "everything"
    is_list = not reads_all or chances_of_labels(plan.question, readers.embedder)["sweep.list"] > _LIKELY_A_LIST
    sought = sought_in(plan.question, asked.language, readers)
    near = sought if readers.knows(asked.language) else plan.search.subject
    hits = {(hit.document_id, hit.page) for hit in asked.library.search(near, _SEARCHED, plan.search.paths)}
    found_in = {document for document, _ in hits}
    lines = [line for card in cards if reads_all or card.id in found_in for line in _lines(asked, card)]
    sweep = Sweep(lines, readers, {line: 1 for line in lines if (line.document, line.sentences[0].page) in hits})
    for listing in list_items(sweep, sought, near, reads_all):
        draft = _listed(asked, listing) if is_list else Draft(nearest=_firsts(asked, listing.notes))
        so_far = conclude(asked, plan, _with_coverage(draft, asked, sweep, cards))
        asked.job.report(tr("Reading the pages"), listing.done, listing.most, so_far)
    if not is_list and listing.notes:
        draft = _answer_from(listing.notes, asked, plan)
    elif is_list and not is_sure(draft, asked) and is_sure(other := read.answer(asked, replace(plan, form="")), asked):
        return other  # The request may not have been for a list.
    return _with_coverage(draft, asked, sweep, cards)


def _listed(asked: Asked, listing: Listing) -> Draft:
    """The surest items, in reading order. Those that would make it too long to take in follow as passages."""
    room = _LIST_WORDS
    shown = [note for note in listing.notes if (room := room - count_words(note.text) - 1) >= 0]
    rest = listing.notes[len(shown) :]
    more = tr_in(asked.language, "More that may belong is under the nearest passages.")
    return Draft(
        _bullets(asked, sorted(shown, key=lambda note: note.lines[0].order)),
        {"swept": 1, "sweep_sure": max((note.sureness for note in shown), default=0) / SURE},
        [more] * bool(rest),
        details={"nearest": tuple(_firsts(asked, rest)), "program": listing.program},
    )


def _answer_from(notes: Sequence[Note], asked: Asked, plan: Plan) -> Draft:
    """The lines that were found are read in their clauses, like the hits of a search."""
    hits = []
    for note in notes[:_MOST_REREAD]:
        line, source = note.lines[0], _sources(asked, note.lines[0])[0]
        passage = replace(line.block, sentences=line.sentences)
        hits.append(Hit(source.file, source.page, 1.0, passage, line.document, source.path))
    draft = read.from_evidence(asked, replace(plan, form="", search=replace(plan.search, hits=tuple(hits))))
    # The model was sure of these lines, so "it is not mentioned" would claim too much.
    doubts = _firsts(asked, [note for note in notes if note.sureness > SURE / 2])
    return replace(draft, nearest=draft.nearest or doubts, read=())


def _with_coverage(draft: Draft, asked: Asked, sweep: Sweep, cards: Sequence[Card]) -> Draft:
    """Only a model that has read every line, in a language that it knows, may say that something is not mentioned."""
    documents, language = asked.library.documents([card.path for card in cards]), asked.language
    opened = {line.document for line in sweep.lines}
    total, swept = sum(each.pages for each in documents), sum(each.pages for each in documents if each.id in opened)
    is_whole = len(sweep.read) == len(sweep.lines) and swept == total
    pages = total if is_whole else min(max(round(sweep.share_read * swept), 1), total)
    unreadable = sum(each.unreadable_pages for each in documents)
    if not is_whole:
        said = tr_in(
            language,
            "I read the likeliest lines, about {pages} of {total} pages, and passed over the rest.",
            pages=pages,
            total=total,
        )
    elif unreadable:
        said = tr_in(
            language,
            "I read {pages} of {total} pages. The others have no text that can be read.",
            pages=total - unreadable,
            total=total,
        )
    elif draft.sentences or draft.nearest or not asked.model_knows(language, *{line.language for line in sweep.lines}):
        said = tr_in(language, "I read every page, {total} in all.", total=total)
    else:
        said = tr_in(language, "I read every page, {total} in all, and none mentions this.", total=total)
    return replace(draft, notes=[said, *draft.notes], unread_pages=0 if is_whole else max(total - pages, 1))


def _summary(asked: Asked, plan: Plan, cards: Sequence[Card], readers: Readers) -> Draft:
    subject, length = _scope(asked, plan, readers)
    if subject and plan.search.hits and len(cards) > 1:
        cards = [card for card in cards if card.id == plan.search.hits[0].document_id] or cards
    shown, sentences, read, total = cards[:_MOST_SUMMARISED], list[Cited](), 0, 0
    length = replace(length, words=max(length.words // len(shown), min(length.words, _FEWEST_WORDS)))
    for done, card in enumerate(shown):
        if not (lines := _lines(asked, card)):
            continue
        part, bullets = part_called(subject, lines), list[Cited]()
        briefing = Briefing(part or lines, readers, length)
        sentences += [Cited(f"{card.label}:")] * (len(cards) > 1)
        for notes in briefing.notes(focus="" if part else subject, kind="rules" if part else ""):
            bullets = _bullets(asked, notes)
            so_far = conclude(asked, plan, Draft([*sentences, *bullets], {"sweep_brief": 1}))
            written = done * length.words + sum(count_words(note.text) for note in notes)
            asked.job.report(tr("Reading the pages"), written, len(shown) * length.words, so_far)
        sentences += bullets
        read, total = read + len(briefing.sweep.read), total + len(part or lines)
    remarks = [tr_in(asked.language, "The model read the likeliest {read} of {total} lines.", read=read, total=total)]
    if len(shown) < len(cards):
        remarks.append(
            tr_in(
                asked.language,
                "This covers {count} of {total} documents. Name another to have it summarised.",
                count=len(shown),
                total=len(cards),
            )
        )
    return Draft(sentences, {"sweep_brief": 1}, remarks)


def _scope(asked: Asked, plan: Plan, readers: Readers) -> tuple[str, Length]:
    """The subject that a summary is limited to, and its length, as the model reads the request."""
    request = {"request": plan.search.subject if plan.question == asked.mended else plan.question}
    said = fields_of(readers.replies("scope", [(request, _SCOPE_TOKENS)])[0])
    subject = (
        "" if (part := said.get("Part", "all")).lower() == "all" or not asked.model_knows(asked.language) else part
    )
    if not (wanted := re.fullmatch(r"(?:\d+-)?([1-9]\d{0,2}) ([^\W\d]+)", said.get("Length", ""))):
        return subject, Length(_PART_WORDS if subject else _BRIEF_WORDS)
    count = int(wanted[1])
    return subject, Length(count) if wanted[2].startswith("word") else Length(count * _POINT_WORDS, count)


def _lines(asked: Asked, card: Card) -> list[Line]:
    asked.job.check()
    return lines_of(asked.library.document(card.id), card.id)


def _bullets(asked: Asked, notes: Sequence[Note]) -> list[Cited]:
    return [
        Cited(f"- {note.text}", tuple(each for line in note.lines for each in _sources(asked, line))) for note in notes
    ]


def _firsts(asked: Asked, notes: Sequence[Note]) -> list[Source]:
    return [_sources(asked, note.lines[0])[0] for note in notes]


def _sources(asked: Asked, line: Line) -> list[Source]:
    """One for each page that the line stands on."""
    pages = dict.fromkeys(span.page for sentence in line.sentences for span in sentence.spans)
    on_page = {page: [each for each in line.sentences if page in (span.page for span in each.spans)] for page in pages}
    return [asked.library.source(line.document, own, line.block.headings, page) for page, own in on_page.items()]
