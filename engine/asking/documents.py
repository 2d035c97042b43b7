"""Answers that have a part for each document: comparisons, editions, and documents that disagree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import confidence_in, is_sure, joined
from citewell.engine.evidence.figures import is_word_for_word
from citewell.engine.evidence.searching import search_for
from citewell.engine.evidence.types import Cited
from citewell.engine.library.cards import Card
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
    notes = list(dict.fromkeys(note for draft in found.values() for note in draft.notes))
    first = next(iter(texts.values()))
    if len(found) == len(drafts) > 1 and all(is_word_for_word(first, each, asked.language) for each in texts.values()):
        lines = [Cited(first, tuple(source for draft in found.values() for source in draft.sources))]
        notes.append(tr_in(asked.language, "These say the same: {names}.", names=", ".join(labels.values())))
    else:
        said = {
            card: Cited(texts[card], draft.sources) if card in found else _withheld(draft, asked.language)
            for card, draft in drafts.items()
        }
        lines = [replace(each, text=f"{labels[card]}: {each.text}") for card, each in said.items()]
    weakest = min(found.values(), key=lambda draft: confidence_in(draft, asked))
    return Draft(lines, weakest.signals, notes, "\n".join(line.text for line in lines), read=read)


def _withheld(draft: Draft, language: str) -> Cited:
    """The line for a document that gave no sure answer. It says that nothing was found only if nothing came close."""
    if draft.closest:
        return Cited(tr_in(language, "I am not sure. This is the closest that I found."), draft.closest[:1])
    return Cited(tr_in(language, "I found nothing on this."))
