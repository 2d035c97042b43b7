"""Answers that have a part for each document: comparisons, editions, and documents that disagree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import confidence_in, is_sure, joined
from citewell.engine.evidence.searching import search_for
from citewell.engine.evidence.types import Cited
from citewell.engine.library.cards import Card
from citewell.engine.text.language import words
from citewell.resources.messages import tr, tr_in


def ask_each(
    asked: Asked, plan: Plan, cards: Sequence[Card], answer: Callable[[Asked, Plan], Draft]
) -> dict[Card, Draft]:
    """Each document is searched and read by itself, so that none can answer for another."""
    drafts = {}
    for done, card in enumerate(cards):
        asked.job.report(tr("Reading each document"), done, len(cards))
        one = replace(asked, only=[card.path], on_text=None)
        query = replace(plan.search.query, text=plan.search.subject if plan.question == asked.mended else plan.question)
        drafts[card] = answer(one, replace(plan, search=search_for(query, asked.library, only=one.only), wording=""))
    return drafts


def side_by_side(asked: Asked, drafts: Mapping[Card, Draft]) -> Draft:
    """A line for each document, under its name. Where all say the same, that is said once."""
    read = [source for draft in drafts.values() for source in draft.read]
    found = {card: draft for card, draft in drafts.items() if is_sure(draft, asked)}
    if not found:
        return replace(
            max(drafts.values(), key=lambda draft: (confidence_in(draft, asked), len(draft.nearest))), read=read
        )
    labels = {card: card.label for card in drafts}
    if len(set(labels.values())) < len(labels):
        labels = {card: card.file for card in drafts}
    texts = {card: draft.text or joined(draft.sentences) for card, draft in found.items()}
    sources = {card: tuple(s for each in draft.sentences for s in each.sources) for card, draft in found.items()}
    notes = list(dict.fromkeys(note for draft in found.values() for note in draft.notes))
    if len(found) == len(drafts) > 1 and len({tuple(words(text)) for text in texts.values()}) == 1:
        lines = [Cited(next(iter(texts.values())), tuple(each for own in sources.values() for each in own))]
        notes.append(tr_in(asked.language, "These say the same: {names}.", names=", ".join(labels.values())))
    else:
        nothing = tr_in(asked.language, "I found nothing on this.")
        lines = [Cited(f"{labels[card]}: {texts.get(card, nothing)}", sources.get(card, ())) for card in drafts]
    weakest = min(found.values(), key=lambda draft: confidence_in(draft, asked))
    return Draft(lines, weakest.signals, notes, "\n".join(line.text for line in lines), read=read)
