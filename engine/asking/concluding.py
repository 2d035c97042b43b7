"""The last step: a draft's signals give one confidence, and that gives one of three outcomes."""

from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.confidence import probability
from citewell.engine.evidence.claims import is_list_item
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.notes import note_on_files
from citewell.engine.text.folding import fold
from citewell.engine.text.language import read_as
from citewell.engine.text.refusals import refusal
from citewell.resources.messages import tr_in

_NEAREST = 3
_WITH_A_FAILED_MODEL = 0.1
"""The most confidence that a model which failed its self-check can give."""


def confidence_in(draft: Draft, asked: Asked) -> float:
    chance = probability(draft.signals) if draft.sentences else 0.0
    return round(min(chance, _WITH_A_FAILED_MODEL) if asked.model.warning else chance, 4)


def is_sure(draft: Draft, asked: Asked) -> bool:
    return bool(draft.sentences) and confidence_in(draft, asked) >= asked.settings.refusal_threshold


def conclude(asked: Asked, plan: Plan, draft: Draft | None) -> Answer:
    draft, language, hits = draft or Draft(), asked.language, plan.search.hits
    sources = tuple(dict.fromkeys(draft.sources))
    answer = Answer(
        refusal(language),
        False,
        confidence_in(draft, asked),
        language=language,
        route=plan.way,
        rewritten=plan.question if asked.history and plan.question != asked.mended else "",
        retrieved=tuple((hit.file, hit.page) for hit in hits),
        unread_pages=draft.unread_pages,
        signals=dict(draft.signals),
    )
    notes = list(draft.notes)
    if is_sure(draft, asked):
        text, sentences = draft.text or joined(draft.sentences), tuple(draft.sentences)
        answer = replace(answer, text=text, answered=True, sources=sources, sentences=sentences, **draft.details)
    elif nearest := draft.closest:
        text = tr_in(language, "I am not sure. This is the closest that I found.")
        answer = replace(answer, unsure=True, nearest=nearest[:_NEAREST], **{"text": text, **draft.if_unsure})
        notes = []
    else:
        by_page = {(hit.path, hit.page): hit for hit in reversed(hits[:_NEAREST])}
        answer = replace(answer, nearest=tuple(map(asked.source_of, reversed(by_page.values()))))
        notes.append(_how_much_was_read(draft, asked))
    # Restored diacritics are no news to whoever left them out.
    respelt = f"{read_as(language)}: {asked.mended}" if fold(asked.mended) != fold(asked.question) else ""
    on_files = note_on_files(asked.library, [*answer.sources, *answer.nearest])
    return replace(answer, note=" ".join(filter(None, [asked.model.warning, respelt, *notes, on_files])))


def joined(sentences: Sequence[Cited]) -> str:
    """An item starts a line, and so does what follows a list, unless it goes on from the last item."""
    items = [is_list_item(each.text) for each in sentences]
    parts = []
    for position, each in enumerate(sentences):
        ends_list = position and items[position - 1] and (each.text.endswith(":") or not any(items[position:]))
        # A message's greeting and farewell have no source, and stand on lines of their own.
        is_apart = position and not (each.sources and sentences[position - 1].sources)
        parts.append(("\n" if items[position] or ends_list or is_apart else " ") + each.text)
    return "".join(parts).strip()


def _how_much_was_read(draft: Draft, asked: Asked) -> str:
    if not draft.read:
        return ""
    pages = len({(source.path, source.page) for source in draft.read})
    total = sum(document.pages for document in asked.library.documents(asked.only))
    return tr_in(
        asked.language,
        "I read the likeliest passages, on {pages} of {total} pages. It may stand elsewhere.",
        pages=pages,
        total=total,
    )
