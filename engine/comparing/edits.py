"""The words that differ within paired sentences, and the sentences that have no pair."""

import difflib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Postfix, Prefix

from citewell.engine.comparing.alignment import Pair
from citewell.engine.comparing.version import Version
from citewell.engine.documents.highlight import letters
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import is_in, look_up

_LONGEST_BRIDGE = 2
"""So many equal words between two longer edits are chance, and read better as part of one edit."""
_LONGEST_EXACT = 2000
"""In words. Past this, difflib takes a short cut."""
_REFERENCE_REACH, _DOTTED_REFERENCE_REACH = 3, 12


@dataclass(frozen=True)
class Stretch:
    """One version's part of an edit. Any of the ranges may be empty."""

    units: range
    """All those of its pair."""
    words: range
    start: int
    end: int


@dataclass(frozen=True)
class Edit:
    old: Stretch
    new: Stretch
    is_slight: bool = False
    """Only punctuation or capitals differ."""


def is_reference(version: Version, index: int) -> bool:
    """Whether the word is a clause's number, as in "Section 4.2" or "4.2. punktā"."""
    word = version.words[index]
    sentence = version.unit_at(word.start).words
    reach = _DOTTED_REFERENCE_REACH if "." in word.key else _REFERENCE_REACH
    near = version.keys(range(max(index - reach, sentence.start), min(index + reach + 1, sentence.stop)))
    beside = version.keys(range(max(index - 1, sentence.start), min(index + 2, sentence.stop)))
    is_measured = any(look_up(fold(key), table) for key in beside for table in ("units", "scales"))
    return not is_measured and any(is_in(fold(key), "comparing.references", None) for key in near)


class Differ:
    def __init__(self, old: Version, new: Version, pairs: list[Pair]) -> None:
        self._old, self._new, self._pairs = old, new, pairs
        self._renumbered: defaultdict[str, set[str]] = defaultdict(set)
        for pair in pairs:
            for i, j in itertools.product(pair.old, pair.new):
                self._renumbered[old.units[i].number].add(new.units[j].number)

    def edits(self) -> list[Edit]:
        """In the order of the new version, a deletion before an insertion at the same place."""
        found = [edit for pair in self._pairs for edit in self._within(pair)]
        found += (Edit(*each) for each in _unpaired(self._old, self._new, [(p.old, p.new) for p in self._pairs]))
        added = _unpaired(self._new, self._old, [(pair.new, pair.old) for pair in self._pairs])
        found += (Edit(old, new) for new, old in added)
        return sorted(found, key=lambda edit: (edit.new.start, edit.new.end))

    def _within(self, pair: Pair) -> Iterator[Edit]:
        old, new = self._old.words_of(pair.old), self._new.words_of(pair.new)
        differences = self._differences(old, new)
        i, j = old.start, new.start
        for olds, news in [*differences, (range(old.stop, old.stop), range(new.stop, new.stop))]:
            # The punctuation before the first word of an equal run belongs to the edit before it.
            for step, (x, y) in enumerate(zip(range(i, olds.start), range(j, news.start), strict=True)):
                if self._differs_in_case(x, y):
                    yield self._edit(pair, range(x, x + 1), range(y, y + 1), is_slight=True)
                elif step and self._differs_in_punctuation(x, y):
                    yield self._edit(pair, range(x, x), range(y, y), is_slight=True)
            if not self._is_the_same(olds, news) and not self._is_label_in_one(pair, olds, news):
                yield self._edit(pair, olds, news)
            i, j = olds.stop, news.stop

    def _differences(self, old: range, new: range) -> list[tuple[range, range]]:
        before, after = self._old.keys(old), self._new.keys(new)
        if before == after:
            return []
        found: list[tuple[range, range]] = []
        matcher = difflib.SequenceMatcher(None, before, after, autojunk=len(after) > _LONGEST_EXACT)
        for tag, i, i_end, j, j_end in matcher.get_opcodes():
            if tag == "equal":
                continue
            olds, news = range(old.start + i, old.start + i_end), range(new.start + j, new.start + j_end)
            while found and self._is_bridged(found[-1], (olds, news)):
                first = found.pop()
                olds, news = range(first[0].start, olds.stop), range(first[1].start, news.stop)
            found.append((olds, news))
        return found

    def _is_bridged(self, first: tuple[range, range], second: tuple[range, range]) -> bool:
        between = second[0].start - first[0].stop
        lengths = (max(map(len, each)) for each in (first, second))
        return (
            between <= _LONGEST_BRIDGE
            and between < min(lengths)
            and not any(self._is_the_same(*each) for each in (first, second))
        )

    def _is_the_same(self, olds: range, news: range) -> bool:
        """A word that was broken at a hyphen, or references that follow their clauses' new numbers."""
        before, after = self._old.keys(olds), self._new.keys(news)
        if "".join(before) == "".join(after) and not any(map(str.isdigit, "".join(before))):
            return True
        return len(olds) == len(news) and all(
            now in self._renumbered.get(was, ()) and is_reference(self._old, index)
            for index, was, now in zip(olds, before, after, strict=True)
        )

    def _is_label_in_one(self, pair: Pair, olds: range, news: range) -> bool:
        """Both have the same number here, but it opens a line in only one of them, and passed for a label there."""
        texts = []
        for version, units, words in ((self._old, pair.old, olds), (self._new, pair.new, news)):
            start, end, _, _ = _bounds(version, units, words)
            first = version.units[units[0]]
            texts.append(version.text[first.start if start == first.body else start : end].strip(" \n.,;:"))
        return texts[0] == texts[1]

    def _differs_in_case(self, x: int, y: int) -> bool:
        was, now = self._old.words[x], self._new.words[y]
        if self._old.text[was.start : was.end].islower() == self._new.text[now.start : now.end].islower():
            return False
        is_title = self._old.unit_at(was.start).is_title or self._new.unit_at(now.start).is_title
        return not is_title and None not in (was.punctuation, now.punctuation)

    def _differs_in_punctuation(self, x: int, y: int) -> bool:
        was, now = self._old.words[x], self._new.words[y]
        if was.punctuation is None or now.punctuation is None or was.punctuation == now.punctuation:
            return False
        # A table may be read as one in Word, and as plain lines in a PDF.
        is_one_a_row = (self._old.unit_at(was.start).kind == "table") != (self._new.unit_at(now.start).kind == "table")
        return not is_one_a_row

    def _edit(self, pair: Pair, olds: range, news: range, is_slight: bool = False) -> Edit:
        """It covers all that stands between the equal words around it, less the marks and spaces that both have."""
        (a, a_end, a_head, a_tail), (b, b_end, b_head, b_tail) = (
            _bounds(self._old, pair.old, olds),
            _bounds(self._new, pair.new, news),
        )
        head = Prefix.similarity(self._old.text[a:a_head], self._new.text[b:b_head])
        a, b = a + head, b + head
        tail = Postfix.similarity(self._old.text[max(a, a_tail) : a_end], self._new.text[max(b, b_tail) : b_end])
        return Edit(Stretch(pair.old, olds, a, a_end - tail), Stretch(pair.new, news, b, b_end - tail), is_slight)


def _bounds(version: Version, units: range, words: range) -> tuple[int, int, int, int]:
    """Where the gap between the neighbouring words starts and ends, and where the words in it do."""
    whole = version.words_of(units)
    start = version.words[words.start - 1].end if words.start > whole.start else version.units[units[0]].body
    end = version.words[words.stop].start if words.stop < whole.stop else version.units[units[-1]].end
    return (
        (start, end, version.words[words[0]].start, version.words[words[-1]].end) if words else (start, end, end, start)
    )


def _unpaired(own: Version, other: Version, pairs: list[tuple[range, range]]) -> Iterator[tuple[Stretch, Stretch]]:
    """Each run of a clause's sentences that only `own` has, with the place in `other` where it would stand."""
    partners = {index: theirs for ours, theirs in pairs for index in ours}
    margins = {
        letters(each.text) for block in other.document.blocks if block.kind == "margin" for each in block.sentences
    }
    place = 0
    for clause in own.clauses:
        for is_paired, group in itertools.groupby(clause, partners.__contains__):
            indexes = list(group)
            units = range(indexes[0], indexes[-1] + 1)
            first, last = own.units[units[0]], own.units[units[-1]]
            text = own.text[first.start : last.end]
            if is_paired:
                place = other.units[other.clauses[other.units[partners[units[-1]][-1]].clause][-1]].end + 1
                continue
            if letters(text) in margins:  # A running header that was recognised in only one of the files.
                continue
            if units == clause:
                start, end, there = first.start, last.end + 1, place
            elif units.start == clause.start:
                start, end, there = first.body, last.end + 1, other.units[partners[units.stop][0]].body
            else:
                start, end, there = first.start - 1, last.end, other.units[partners[units.start - 1][-1]].end
            yield Stretch(units, own.words_of(units), start, end), Stretch(range(0), range(0), there, there)
