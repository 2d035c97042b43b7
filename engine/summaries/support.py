"""Finding the sentences that bear a summary's sentence out, by shared words, numbers and negation."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems

ENOUGH_SUPPORT = 0.55
_MOST_EVIDENCE = 3
_STEM_LETTERS = 6
"""Stemmers keep "investigate" and "investigation" apart in some languages; their openings agree."""
_FRAMING = (
    "paper article study report document text author authors researchers discusses describes presents states "
    "additionally finally overall rakstā dokumentā autori aprakstīts"
)
_NEGATION = re.compile(
    r"\b(?:not(?! only)|no|never|none|neither|nor|without|cannot|unable|fails?|nav|ne(?! tikai)|bez|nekad)\b|n['’]t\b"
)


@dataclass(frozen=True)
class Support:
    share: float
    """Of the sentence's words, rare ones counting more, that the evidence holds; 0 on a contradiction."""
    evidence: tuple[int, ...]
    """Positions of the supporting texts, the closest first."""

    @property
    def supported(self) -> bool:
        return self.share >= ENOUGH_SUPPORT


class SupportChecker:
    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._texts = texts
        self._language = language
        self._framing = self._terms(_FRAMING)
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for term in self._terms(text):
                self._holders[term].append(position)

    def check(self, sentence: str) -> Support:
        terms = self._terms(sentence)
        terms = terms - self._framing or terms
        missing = {term: self._rarity(term) for term in terms}
        whole = sum(missing.values())
        evidence: list[int] = []
        while len(evidence) < _MOST_EVIDENCE and (best := self._best_match(missing, evidence)) is not None:
            evidence.append(best)
            for term in self._terms(self._texts[best]):
                missing.pop(term, None)
        if not evidence:
            return Support(0.0, ())
        quoted = [self._texts[position] for position in evidence]
        if any(term[0].isdigit() for term in missing) or self._flips_negation(sentence, quoted):
            return Support(0.0, ())
        return Support(round(1 - sum(missing.values()) / whole, 3), tuple(evidence))

    def _best_match(self, missing: dict[str, float], found: list[int]) -> int | None:
        gains: defaultdict[int, float] = defaultdict(float)
        shared: Counter[int] = Counter()
        for term in sorted(missing):
            for position in self._holders.get(term, ()):
                gains[position] += missing[term]
                shared[position] += 1
        # Any long document holds a given word somewhere, so one alone counts only beside other evidence.
        eligible = [p for p in gains if not found or shared[p] > 1 or any(abs(p - other) <= 2 for other in found)]
        return max(eligible, key=lambda p: (gains[p], -len(self._texts[p]), -p), default=None)

    def _flips_negation(self, sentence: str, quoted: list[str]) -> bool:
        return self._denies(sentence, " ".join(quoted)) or self._denies(" ".join(quoted), sentence)

    def _denies(self, text: str, other: str) -> bool:
        """Whether `text` has a word only in the negative, where `other` has it with no negation at all."""
        text, other = fold(text), fold(other)
        if _NEGATION.search(other):
            return False
        opening, *negated = (clause.split() for clause in _NEGATION.split(text))
        stated = self._terms(" ".join([*opening, *(word for clause in negated for word in clause[2:])]))
        denied = self._terms(" ".join(word for clause in negated for word in clause[:2]))
        if self._language == "lv":  # A verb is denied by the prefix ne.
            denied |= self._terms(" ".join(re.findall(r"\bne(\w{3,})", text)))
            denied -= self._terms(" ".join(re.findall(r"\bne(\w{3,})", other)))
        return bool((denied - stated) & self._terms(other))

    def _terms(self, text: str) -> set[str]:
        return {stem[:_STEM_LETTERS] if stem.isalpha() else stem for stem in content_stems(text, self._language)}

    def _rarity(self, term: str) -> float:
        """A word that the document lacks counts as a fairly rare one: it may be only a synonym."""
        return math.log(2 + len(self._texts) / (len(self._holders.get(term, ())) or 4))
