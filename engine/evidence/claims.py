"""Checks a sentence against its source. Shared words find the evidence, and an entailment model judges it.

The words, and nearness in meaning, also have a vote: each adds to the model's log-odds or takes from them.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citewell.engine.base.odds import log_odds
from citewell.engine.evidence.figures import invented_figures, is_word_for_word
from citewell.engine.text.language import content_stems, detect_language, words
from citewell.engine.text.negation import clauses
from citewell.engine.text.sentences import LIST_ITEM, leans_on_previous, split_sentences
from citewell.engine.text.wording import listed
from citewell.models.interface import Entailer, Entailment

if TYPE_CHECKING:
    from citewell.models.interface import Vectors

ENOUGH_SUPPORT = 0.55
_MOST_EVIDENCE, _WIDER_EVIDENCE = 3, 5
_SURE = 0.9
_USUAL_OVERLAP = 0.63
"""The median for the supported claims of ExpertQA (Malaviya et al. 2024)."""
_USUAL_NEARNESS = 0.45, 0.58
"""Between these, a sentence is on the same subject, which says nothing either way."""
_NEARNESS_WEIGHT, _LARGEST_VOTE = 12.0, 2.5
_LEAST_GAIN = 0.08
"""Of a claim's weight, for one more sentence to be worth quoting."""
_STEM_LETTERS = 6
"""Stemmers keep "investigate" and "investigation" apart in some languages; their openings agree."""
_LONGEST_LIST = 15
_CLAUSE_OF_A_LIST = re.compile(r";(?: \w{1,4})?$")
_LONGEST_PHRASE = 6
"""In words. An entailment model is trained on sentences, and is at a loss with less."""


@dataclass(frozen=True)
class Support:
    share: float
    """How far the evidence bears the claim out, from 0 to 1."""
    evidence: tuple[int, ...]
    """Positions of the texts that come closest, the closest first."""
    overlap: float = 0.0
    """Of the claim's words, rare ones counting more, that the evidence holds."""
    is_contradicted: bool = False
    nearness: float = 0.0
    """With `embed`, the cosine of the text that is nearest in meaning."""
    is_foreign: bool = False
    """That text is in another language, where the check errs more."""

    @property
    def supported(self) -> bool:
        return self.share >= ENOUGH_SUPPORT


def claims_of(text: str) -> list[str]:
    """Its sentences and the items of its lists, without their numbers, dashes or bold marks."""
    lines = (unlisted(line.replace("**", "").strip("# ")) for line in text.splitlines())
    return [sentence for line in lines for sentence in split_sentences(line)]


def unlisted(line: str) -> str:
    return line[found.end() :].strip() if (found := LIST_ITEM.match(line) or re.match(r"\d{1,2}\. ", line)) else line


def is_list_item(line: str) -> bool:
    return unlisted(line) != line


def list_opening(texts: Sequence[str], position: int) -> int | None:
    """Where the words stand that open an item's list. Without "may not serve if:", an item says the opposite."""
    is_clause = any(_CLAUSE_OF_A_LIST.search(text) for text in texts[max(position - 1, 0) : position + 1])
    if not is_clause and not is_list_item(texts[position]):
        return None
    before = range(position - 1, max(position - _LONGEST_LIST, -1), -1)
    return next((each for each in before if texts[each].endswith(":")), None)


class ClaimChecker:
    """`headings` gives each text's own. Without an entailer, shared words and negation decide.

    `embed` also finds evidence that shares no words with the claim, as in another language. It must put
    unrelated sentences at a cosine near 0.
    """

    def __init__(
        self,
        texts: Sequence[str],
        language: str,
        entailer: Entailer | None = None,
        headings: Sequence[str] = (),
        embed: Callable[[Sequence[str]], "Vectors"] | None = None,
    ) -> None:
        self._texts, self._headings = texts, headings
        self._language, self._entailer, self._embed = language, entailer, embed
        self._framing = self._terms(" ".join(listed("sentences.framing")))
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for term in self._terms(text):
                self._holders[term].append(position)

    def check(self, claim: str) -> Support:
        (by_words, overlap), (by_meaning, nearness) = self._closest(claim), self._nearest(claim)
        is_foreign = bool(by_meaning) and detect_language(self._texts[by_meaning[0]], self._language) != self._language
        evidence = by_meaning[:2] if is_foreign or not by_words else by_words
        if not evidence:
            return Support(0.0, ())
        if any(is_word_for_word(claim, unlisted(self._texts[position]), self._language) for position in evidence):
            return Support(1.0, evidence, overlap, nearness=nearness)
        premise = self._premise(evidence)
        if not self._entailer or (len(claim.split()) <= _LONGEST_PHRASE and overlap == 1 and not by_meaning):
            is_false = bool(invented_figures(claim, premise, self._language)) or self._flips_negation(claim, premise)
            return Support(0.0 if is_false else overlap, evidence, overlap, is_false, nearness, is_foreign)
        # The model is easily put off by what else a premise holds or lacks, so it gets more than one.
        wider = tuple(dict.fromkeys((*evidence, *by_meaning, *self._sharing_words(claim))))[:_WIDER_EVIDENCE]
        verdicts = {}
        for positions in dict.fromkeys((by_meaning[:1] or evidence, evidence, wider)):
            verdicts[positions] = entailment(self._premise(positions), claim, self._language, self._entailer)
            if verdicts[positions].entailed >= _SURE:
                break
        best = max(verdicts, key=lambda positions: verdicts[positions].entailed)
        is_denied = next(iter(verdicts.values())).contradicted > 0.5
        votes = 0.0 if is_foreign else log_odds(overlap, 0.1) - log_odds(_USUAL_OVERLAP, 0.1)
        if by_meaning:
            low, high = _USUAL_NEARNESS
            vote = min(_NEARNESS_WEIGHT * (nearness - min(max(nearness, low), high)), _LARGEST_VOTE)
            # Where no sentence is near, shared words are only scattered over unrelated ones.
            votes = vote + (min(votes, 0) if vote < 0 else votes)
        # The opposite of a sentence shares its words and is near it in meaning, so those cannot outvote a denial.
        share = 1 / (1 + math.exp(-log_odds(verdicts[best].entailed, 1e-4) - (min(votes, 0) if is_denied else votes)))
        is_supported = share >= ENOUGH_SUPPORT
        cited = best if is_supported else evidence
        return Support(round(share, 3), cited, overlap, is_denied and not is_supported, nearness, is_foreign)

    def _nearest(self, claim: str) -> tuple[tuple[int, ...], float]:
        if self._embed is None or not self._texts:
            return (), 0.0
        vectors = self._embed([claim, *self._texts])
        cosines = vectors[1:] @ vectors[0]
        return tuple((-cosines).argsort()[:_MOST_EVIDENCE].tolist()), round(float(cosines.max()), 3)

    def _sharing_words(self, claim: str) -> list[int]:
        """Those that share most come first."""
        shared: defaultdict[int, float] = defaultdict(float)
        for term in sorted(self._terms(claim)):
            for position in self._holders.get(term, ()):
                shared[position] += self._rarity(term)
        return sorted(shared, key=lambda position: (-round(shared[position], 6), position))

    def _closest(self, claim: str) -> tuple[tuple[int, ...], float]:
        terms = self._terms(claim)
        missing = {term: self._rarity(term) for term in terms - self._framing or terms}
        whole, evidence = sum(missing.values()), list[int]()
        while len(evidence) < _MOST_EVIDENCE and (best := self._best_match(missing, evidence, whole)) is not None:
            evidence.append(best)
            for term in self._terms(self._texts[best]):
                missing.pop(term, None)
        return tuple(evidence), round(1 - sum(missing.values()) / whole, 3) if evidence else 0.0

    def _best_match(self, missing: dict[str, float], found: list[int], whole: float) -> int | None:
        gains: defaultdict[int, float] = defaultdict(float)
        shared: Counter[int] = Counter()
        for term in sorted(missing):
            for position in self._holders.get(term, ()):
                gains[position] += missing[term]
                shared[position] += 1

        def is_worth_quoting(position: int) -> bool:
            """Any long document holds a given word somewhere, so one alone counts only beside other evidence."""
            is_beside = any(abs(position - other) <= 2 for other in found)
            has_figure = any(term[0].isdigit() and position in self._holders[term] for term in missing)
            return (shared[position] > 1 or is_beside) and (has_figure or gains[position] >= _LEAST_GAIN * whole)

        eligible = [position for position in gains if not found or is_worth_quoting(position)]
        return max(eligible, key=lambda p: (round(gains[p], 6), -len(self._texts[p]), -p), default=None)

    def in_context(self, evidence: Sequence[int]) -> list[int]:
        """In reading order, with the sentence that one leans on and the words that open an item's list."""
        needed = {position - 1 for position in evidence if position and leans_on_previous(self._texts[position])}
        openings = (list_opening(self._texts, position) for position in evidence)
        return sorted({*evidence, *needed, *(each for each in openings if each is not None)})

    def _premise(self, evidence: Sequence[int]) -> str:
        heading = f"{self._headings[evidence[0]]}: " if self._headings and self._headings[evidence[0]] else ""
        return heading + " ".join(unlisted(self._texts[position]) for position in self.in_context(evidence))

    def _flips_negation(self, claim: str, premise: str) -> bool:
        return self._denies(claim, premise) or self._denies(premise, claim)

    def _denies(self, text: str, other: str) -> bool:
        """Whether `text` has a word only in the negative, where `other` has it with no negation at all."""
        if any(denied for _, denied in clauses(other, self._language)):
            return False
        parts = [(affirmed, denied.split()) for affirmed, denied in clauses(text, self._language)]
        stated = self._terms(" ".join(f"{affirmed} {' '.join(denied[3:])}" for affirmed, denied in parts))
        negated = self._terms(" ".join(word for _, denied in parts for word in denied[1:3]))
        for prefix in listed("negation.prefixes", self._language):
            ours, theirs = (re.findall(rf"\b{prefix}(\w{{3,}})", " ".join(words(each))) for each in (text, other))
            negated |= self._terms(" ".join(ours)) - self._terms(" ".join(theirs))
        return bool((negated - stated) & self._terms(other))

    def _terms(self, text: str) -> set[str]:
        return {stem[:_STEM_LETTERS] if stem.isalpha() else stem for stem in content_stems(text, self._language)}

    def _rarity(self, term: str) -> float:
        """A word that the document lacks counts as a fairly rare one: it may be only a synonym."""
        return math.log(2 + len(self._texts) / (len(self._holders.get(term, ())) or 4))


def entailment(premise: str, claim: str, language: str, entailer: Entailer) -> Entailment:
    """Models are poor at figures, so those are compared by value."""
    return Entailment(0, 0, 1) if invented_figures(claim, premise, language) else entailer.judge([(premise, claim)])[0]
