"""The document's own words, for a language that the model writes badly."""

from citewell.engine.asking import confidence
from citewell.engine.asking.asked import Asked
from citewell.engine.asking.signals import has_kind, text_language, weigh_evidence
from citewell.engine.evidence.types import Answer
from citewell.engine.text.language import content_stems, stems

_KIND_BONUS = 3.0


def answer(asked: Asked) -> Answer:
    evidence = asked.evidence()
    if not evidence.excerpts:
        return asked.refuse(route="quote")
    language = text_language(asked, evidence)
    known = set(content_stems(evidence.query, language))

    def offers_answer(sentence: str) -> bool:
        """Whether it holds something of the right kind that the question does not. Any first word has a capital."""
        pieces = sentence.split()[asked.expected == "name" :]
        return has_kind(" ".join(p for p in pieces if known.isdisjoint(stems(p, language))), asked.expected, language)

    best = max(evidence.excerpts, key=lambda excerpt: excerpt.score + _KIND_BONUS * offers_answer(excerpt.text))
    signals = {**weigh_evidence(asked, evidence), "right_kind": float(offers_answer(best.text))}
    chance = confidence.probability("span", signals)
    text = best.text if chance >= asked.settings.refusal_threshold else ""
    return asked.answer(text, chance, best.sources, route="quote", signals=signals)
