"""Pairs the sentences of two versions, wherever they stand and however they were split or merged.

A sentence is in one pair at most, and every pair is then compared word by word. So a poor pairing can make a change
harder to read, but cannot hide it.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq

from citewell.engine.base.jobs import Job
from citewell.engine.comparing.version import Version

_ALIKE_ANYWHERE, _ALIKE_NEARBY, _ALIKE_IN_PLACE = 0.8, 0.55, 0.35
"""The share of their words that two sentences must have in the same order. Contracts repeat their phrases, so it is
high unless the two stand under one heading or next to a pair, and lowest where they do both."""
_TOPIC_WEIGHT, _NEIGHBOUR_WEIGHT = 0.3, 0.1
"""What the same heading adds to a pair's score, and what an equal sentence before or after it does."""
_CONTAINED, _CONTAINED_IF_LONG, _LONG = 0.6, 0.4, 20
"""The share of a sentence that must be found in a pair's other side, for it to be a part that was split off."""
_CANDIDATES = 5
_SHORTEST_ANCHOR = 5
_ROWS_AT_ONCE = 256
_FIRST_CODE = 0xE000
"""Past the surrogates."""


@dataclass(frozen=True)
class Pair:
    """Units of the old version, and those of the new one that stand for them."""

    old: range
    new: range


def align(old: Version, new: Version, job: Job) -> list[Pair]:
    """In the order of the new version."""
    aligner = _Aligner(old, new, job)
    aligner.pair_equal_clauses()
    aligner.pair_like_sentences()
    aligner.take_in_split_parts()
    aligner.pair_long_with_short()
    aligner.join_shifted_neighbours()
    aligner.pair_by_name()
    aligner.part_items_that_changed_lists()
    aligner.pair_replaced_phrases()
    return aligner.pairs()


def out_of_order(pairs: list[Pair], new: Version) -> set[Pair]:
    """The fewest words that must have moved: all but the heaviest chain of pairs that is in order in both."""
    ranks = {pair: rank for rank, pair in enumerate(sorted(pairs, key=lambda pair: pair.old.start))}
    weights, previous = np.zeros(len(pairs) + 1), {}
    for pair in pairs:
        rank = ranks[pair] + 1
        previous[rank] = int(weights[:rank].argmax())
        weights[rank] = weights[previous[rank]] + len(new.words_of(pair.new))
    chain, rank = set(), int(weights.argmax())
    while rank:
        chain.add(rank)
        rank = previous[rank]
    return {pair for pair in pairs if ranks[pair] + 1 not in chain}


class _Side:
    """A version with one character for each word, which makes comparing texts quick."""

    def __init__(self, version: Version, codes: dict[str, str]) -> None:
        self.version, self.units = version, version.units
        self._code = "".join(codes.setdefault(word.key, chr(_FIRST_CODE + len(codes))) for word in version.words)
        self.codes = [self._code[unit.words.start : unit.words.stop] for unit in self.units]
        self.owners: dict[int, Pair] = {}

    def code(self, units: range) -> str:
        words = self.version.words_of(units)
        return self._code[words.start : words.stop]

    def is_free(self, index: int) -> bool:
        return 0 <= index < len(self.units) and index not in self.owners

    def free(self) -> list[int]:
        return [index for index in range(len(self.units)) if index not in self.owners]

    def widened(self, units: range) -> Iterator[tuple[range, int]]:
        """With each free neighbour in turn, and that neighbour's length."""
        if self.is_free(units.stop):
            yield range(units.start, units.stop + 1), len(self.codes[units.stop])
        if self.is_free(units.start - 1):
            yield range(units.start - 1, units.stop), len(self.codes[units.start - 1])


class _Aligner:
    def __init__(self, old: Version, new: Version, job: Job) -> None:
        codes: dict[str, str] = {}
        self._old, self._new, self._job = _Side(old, codes), _Side(new, codes), job

    def pairs(self) -> list[Pair]:
        return sorted(set(self._new.owners.values()), key=lambda pair: pair.new.start)

    def pair_equal_clauses(self) -> None:
        """Under the same heading only: two clauses that swapped their figures have changed, not moved."""
        found: defaultdict[tuple[str, str], tuple[list[range], list[range]]] = defaultdict(lambda: ([], []))
        for place, side in enumerate((self._old, self._new)):
            for clause in side.version.clauses:
                found[side.units[clause[0]].topic, side.code(clause)][place].append(clause)
        for (_, code), (olds, news) in found.items():
            if len(olds) == len(news) == 1 and len(code) >= _SHORTEST_ANCHOR:
                old, new = olds[0], news[0]
                is_cut_alike = [self._old.codes[i] for i in old] == [self._new.codes[j] for j in new]
                for pair in map(_single, old, new) if is_cut_alike else [Pair(old, new)]:
                    self._keep(pair)

    def pair_like_sentences(self) -> None:
        """The best pair first. Each one makes candidates of its neighbours, which settles repeated sentences."""
        heap: list[tuple[float, int, int, int]] = []

        def offer(i: int, j: int, is_neighbour: bool) -> None:
            if self._old.is_free(i) and self._new.is_free(j):
                likeness = self._likeness(i, j)
                if likeness >= self._needed(i, j, is_neighbour):
                    heapq.heappush(heap, (-round(likeness + self._context(i, j), 6), not is_neighbour, i, j))

        def offer_neighbours(pair: Pair) -> None:
            offer(pair.old.stop, pair.new.stop, True)
            offer(pair.old.start - 1, pair.new.start - 1, True)

        offer(0, 0, True)
        for pair in self.pairs():
            offer_neighbours(pair)
        paired = -1
        while paired < (paired := len(self._old.owners)):
            for i, j in self._candidates(by_shorter=False):
                offer(i, j, False)
            while heap:
                _, _, i, j = heapq.heappop(heap)
                if self._old.is_free(i) and self._new.is_free(j):
                    offer_neighbours(self._keep(_single(i, j)))

    def take_in_split_parts(self) -> None:
        for pair in self.pairs():
            self._keep(self._grown(pair))

    def pair_long_with_short(self) -> None:
        """A sentence that was set out as a list is like no single item, only like all of them together."""
        for i, j in self._candidates(by_shorter=True):
            if self._old.is_free(i) and self._new.is_free(j):
                pair = self._grown(_single(i, j))
                likeness = Indel.normalized_similarity(self._old.code(pair.old), self._new.code(pair.new))
                if likeness >= self._needed(i, j, is_neighbour=False):
                    self._keep(pair)

    def join_shifted_neighbours(self) -> None:
        """Where a break falls elsewhere, words leave one pair and turn up in the next."""
        last = None
        for pair in self.pairs():
            if last and (last.old.stop, last.new.stop) == (pair.old.start, pair.new.start):
                both = Pair(range(last.old.start, pair.old.stop), range(last.new.start, pair.new.stop))
                fewer = min(self._unshared(last), self._unshared(pair))
                if fewer and self._shared(both) - self._shared(last) - self._shared(pair) >= min(3, fewer):
                    pair = self._keep(both)
            last = pair

    def pair_by_name(self) -> None:
        """A row or a definition is the same one even when all but its name is new."""
        found: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for place, side in enumerate((self._old, self._new)):
            for index in side.free():
                found[side.units[index].name][place].append(index)
        for name, (olds, news) in found.items():
            if name and len(olds) == len(news) == 1:
                self._keep(_single(olds[0], news[0]))

    def pair_replaced_phrases(self) -> None:
        """A title or a value may share no word with the one that took its place."""
        old, new = self._old, self._new
        ends = [(pair.old.start - 1, pair.new.start - 1) for pair in self.pairs()]
        for i, j in [*ends, (len(old.units) - 1, len(new.units) - 1)]:
            if old.is_free(i) and new.is_free(j):
                is_short = max(len(old.codes[i]), len(new.codes[j])) < _SHORTEST_ANCHOR
                is_in_place = i == j == 0 or (i - 1 in old.owners and old.owners[i - 1] == new.owners.get(j - 1))
                are_titles = old.units[i].is_title and new.units[j].is_title
                if are_titles or (is_in_place and (is_short or self._likeness(i, j) >= _ALIKE_ANYWHERE)):
                    self._keep(_single(i, j))

    def part_items_that_changed_lists(self) -> None:
        """An item that went from "may:" to "may not:" keeps its words, yet was removed here and added there."""
        old, new = self._old, self._new
        old_leads, new_leads = (
            {side.owners.get(unit.lead_in) for unit in side.units if unit.lead_in is not None} for side in (old, new)
        )
        leads = (old_leads & new_leads) - {None}
        for pair in self.pairs():
            i, j = old.units[pair.old.start].lead_in, new.units[pair.new.start].lead_in
            if i is None or j is None or old.codes[i] == new.codes[j]:
                continue
            if len(leads & {old.owners.get(i), new.owners.get(j)}) == 2:
                for side, units in ((old, pair.old), (new, pair.new)):
                    for index in units:
                        del side.owners[index]

    def _keep(self, pair: Pair) -> Pair:
        self._old.owners.update(dict.fromkeys(pair.old, pair))
        self._new.owners.update(dict.fromkeys(pair.new, pair))
        return pair

    def _candidates(self, by_shorter: bool) -> list[tuple[int, int]]:
        """The likest free sentences for each free one, the likest of all first."""
        olds, news = self._old.free(), self._new.free()
        choices = [self._new.codes[j] for j in news]
        lengths, found = np.array([len(code) for code in choices]), []
        for start in range(0, len(olds) if news else 0, _ROWS_AT_ONCE):
            self._job.check()
            rows = olds[start : start + _ROWS_AT_ONCE]
            queries = [self._old.codes[i] for i in rows]
            for i, query, shared in zip(
                rows, queries, process.cdist(queries, choices, scorer=LCSseq.similarity), strict=True
            ):
                # One is added so that a long part ranks above a single word, which any sentence may hold.
                scores = shared / (np.minimum(lengths, len(query)) + 1 if by_shorter else (lengths + len(query)) / 2)
                best = np.flatnonzero(scores >= (_CONTAINED if by_shorter else _ALIKE_IN_PLACE))
                best = best[np.argsort(-scores[best], kind="stable")[:_CANDIDATES]]
                found += [(-scores[column], i, news[column]) for column in best]
        return [(i, j) for _, i, j in sorted(found)]

    def _likeness(self, i: int, j: int) -> float:
        old, new = self._old.codes, self._new.codes
        inside = 0 <= i < len(old), 0 <= j < len(new)
        return Indel.normalized_similarity(old[i], new[j]) if all(inside) else float(not any(inside))

    def _has_same_topic(self, i: int, j: int) -> bool:
        return self._old.units[i].topic == self._new.units[j].topic

    def _needed(self, i: int, j: int, is_neighbour: bool) -> float:
        return (_ALIKE_ANYWHERE, _ALIKE_NEARBY, _ALIKE_IN_PLACE)[self._has_same_topic(i, j) + is_neighbour]

    def _context(self, i: int, j: int) -> float:
        neighbours = self._likeness(i - 1, j - 1) + self._likeness(i + 1, j + 1)
        return _TOPIC_WEIGHT * self._has_same_topic(i, j) + _NEIGHBOUR_WEIGHT * neighbours

    def _shared(self, pair: Pair) -> int:
        return LCSseq.similarity(self._old.code(pair.old), self._new.code(pair.new))

    def _unshared(self, pair: Pair) -> int:
        return Indel.distance(self._old.code(pair.old), self._new.code(pair.new))

    def _grown(self, pair: Pair) -> Pair:
        """With the free neighbours whose words the other side holds."""
        while self._unshared(pair):
            options = [(Pair(units, pair.new), length) for units, length in self._old.widened(pair.old)]
            options += [(Pair(pair.old, units), length) for units, length in self._new.widened(pair.new)]
            shared = self._shared(pair)
            gains = {
                wider: gain
                for wider, length in options
                if (gain := (self._shared(wider) - shared) / length)
                >= (_CONTAINED_IF_LONG if length >= _LONG else _CONTAINED)
            }
            if not gains:
                break
            pair = max(gains, key=gains.__getitem__)
        return pair


def _single(i: int, j: int) -> Pair:
    return Pair(range(i, i + 1), range(j, j + 1))
