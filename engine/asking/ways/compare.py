"""One question of several documents, or all that changed between two versions of one."""

from collections.abc import Mapping
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import is_sure
from citewell.engine.asking.documents import ask_each, side_by_side
from citewell.engine.asking.ways import read
from citewell.engine.base.prompts import load_prompts
from citewell.engine.comparing.changes import compare_documents
from citewell.engine.comparing.types import Change
from citewell.engine.evidence.rivals import editions_of
from citewell.engine.evidence.types import Cited, Search
from citewell.engine.library.cards import Card
from citewell.engine.text.language import yes_and_no
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.values import Quantity
from citewell.models.interface import Prompt
from citewell.resources.messages import tr_in

_MOST_COMPARED = 6
_MOST_KEY_CHANGES, _MOST_NAMED = 5, 14
_EXACT = {"exact": 1.0}


def applies(asked: Asked, search: Search) -> bool:
    return len(asked.library.cards(asked.only)) > 1


def answer(asked: Asked, plan: Plan) -> Draft | None:
    every, cards = asked.library.cards(asked.only), asked.library.cards(plan.search.paths)
    if len(cards) == 1:  # "Was this already in version 1?" names one edition, and means both.
        cards = editions_of(cards[0], every, asked.library)
    elif len(cards) > 2 and plan.form == "versions":
        best = next((card for hit in plan.search.hits for card in cards if card.id == hit.document_id), cards[0])
        cards = editions_of(best, every, asked.library)[:2]
    if len(cards) < 2 or (len(cards) > _MOST_COMPARED and plan.form != "each"):
        return None
    if plan.form == "versions":
        return _changes(asked, *sorted(cards, key=lambda card: (card.edition, card.file))[-2:])
    drafts = ask_each(asked, replace(plan, form=""), cards, read.from_evidence)
    draft = side_by_side(asked, drafts)
    if plan.form == "each" or not all(is_sure(each, asked) for each in drafts.values()):
        return _with_verdict(asked, draft) if plan.form != "each" else draft
    if conclusion := _ranking(drafts, asked.language):
        draft = replace(
            draft, sentences=[*draft.sentences, Cited(conclusion, draft.sources)], text=f"{draft.text}\n{conclusion}"
        )
    return _with_verdict(asked, draft)


def _with_verdict(asked: Asked, draft: Draft) -> Draft:
    """Opens with a yes or a no, if the question as it was typed asks for one."""
    if not is_sure(draft, asked) or not asked.model_knows(asked.language):
        return draft
    words = load_prompts("findings")
    findings = "\n".join([draft.text, *draft.notes])
    user = words["user"].format(findings=findings, question=asked.question)
    chances = asked.choose(Prompt.of(user, system=words["system"], examples=words["examples"]), words["options"])
    verdicts = dict(zip(words["options"], yes_and_no(asked.language), strict=False))
    if (chosen := max(chances, key=chances.__getitem__)) not in verdicts:
        return draft
    verdict = Cited(f"{verdicts[chosen]}.", draft.sources)
    return replace(draft, sentences=[verdict, *draft.sentences], text=f"{verdict.text}\n{draft.text}")


def _ranking(drafts: Mapping[Card, Draft], language: str) -> str:
    """Empty unless each answer is one figure, and they are surely of one unit and scale."""
    figures: dict[Card, Quantity] = {}
    for card, draft in drafts.items():
        said = draft.sentences[0]
        stated = [each for each in quantities_in(said.text, language) if not (each.is_loose or each.is_year)]
        # A table's scale stands in its caption, and a bare figure may have lost it.
        is_bare = len(stated) == 1 and stated[0].scale == 1 and stated[0].dimension != "share"
        if len(stated) != 1 or (is_bare and any(" | " in source.quote for source in said.sources)):
            return ""
        figures[card] = stated[0]
    sizes = {card: each.value * each.size for card, each in figures.items()}
    lowest, highest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if len({each.dimension for each in figures.values()}) > 1 or sizes[lowest] == sizes[highest]:
        return ""
    gap = (sizes[highest] - sizes[lowest]) / figures[highest].size
    return tr_in(
        language,
        "The highest is in {highest} and the lowest in {lowest}; they differ by {gap}.",
        highest=highest.label,
        lowest=lowest.label,
        gap=f"{gap:,.12g} {figures[highest].unit}".replace(",", "\u00a0").strip(),
    )


def _changes(asked: Asked, old: Card, new: Card) -> Draft:
    """Whole clauses that came or went, and the weightiest of the other changes. Code finds them all."""
    before, after = (asked.library.document(card.id) for card in (old, new))
    comparison, language = compare_documents(before, after, old.path, new.path, asked.job), asked.language
    if not comparison.changes:
        return Draft([Cited(comparison.headline)], _EXACT, comparison.notices)
    lines = []
    for kind, opening in (("added", tr_in(language, "Added")), ("removed", tr_in(language, "Removed"))):
        if found := [change for change in comparison.changes if change.kind == kind and change.heading][:_MOST_NAMED]:
            names = "; ".join(dict.fromkeys(change.heading for change in found))
            lines.append(Cited(f"- {opening}: {names}.", tuple(change.sources[0] for change in found)))
    changed: list[Change] = [change for change in comparison.changes if change.kind == "changed" or not change.heading]
    lines += [
        Cited(
            "- " + ": ".join(filter(None, [change.heading, change.summary])), change.sources[:1] + change.sources[-1:]
        )
        for change in changed[:_MOST_KEY_CHANGES]
    ]
    note = tr_in(language, "From {old} to {new}. The Compare view shows every change.", old=old.label, new=new.label)
    return Draft(lines, _EXACT, [comparison.headline, note, *comparison.notices])
