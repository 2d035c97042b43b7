"""Tells the rows that add others up from the items, so that no sum counts anything twice.

A formula settles it. Without one a row must stand out, by its label, its style, its outline level or its empty cells,
and the arithmetic must bear that out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from citewell.engine.tables.columns import Typed
from citewell.engine.tables.finding import SECTION, Found
from citewell.engine.tables.names import is_id_header
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed, pattern

Naming = Literal["", "whole label", "part of label", "statistic", "world"]

_ROUNDING, _EXACT = 2e-3, 1e-9
_USUALLY = 0.8
_FEWEST_UNNAMED = 5
"""Fewer items than this add up to the last one by chance too often."""
_SMALL_COUNT, _PRECISE = 50, 4
"""A sum under the first may be chance. One with as many digits as the second is not."""
_MOST_TRIED, _LONGEST_PART = 2000, 1000
_LONGEST_LABEL = 80


@dataclass
class Totals:
    """Each is a set of positions among the table's rows."""

    rows: set[int] = field(default_factory=set)
    doubtful: set[int] = field(default_factory=set)
    """Those of `rows` that look like totals, though the sums do not bear it out."""
    possible: set[int] = field(default_factory=set)
    """Items that equal the sum of all the others."""
    notes: set[int] = field(default_factory=set)
    """Lines of text under the table."""
    headings: dict[int, range] = field(default_factory=dict)
    """Those of `rows` that stand above their items, with those items."""


def find_totals(found: Found, columns: Sequence[Typed]) -> Totals:
    return _Search(found, columns).run() if len(found.numbers) > 1 else Totals()


@lru_cache(maxsize=4096)
def naming(label: str) -> Naming:
    """How far a label says that its row is a total."""
    text = fold(label).strip(" :*.")
    if text in listed("tables.wholes"):
        return "world"
    if pattern("tables.statistics").fullmatch(text):
        return "statistic"
    if not (words := pattern("tables.totals")).search(text):
        return ""
    if words.fullmatch(re.sub(r"\s*\(.*\)$", "", text)):
        return "whole label"
    return "part of label" if re.search(rf"^{words.pattern}\b|\b{words.pattern}$", text) else ""


class _Search:
    def __init__(self, found: Found, columns: Sequence[Typed]) -> None:
        self.found, self.count = found, len(found.numbers)
        columns = [each for each in columns if each is not columns[-1] or each.column.header != SECTION]
        self.columns = columns
        numeric = [each for each in columns if each.column.kind == "number"]
        self.serials = [each for each in numeric if is_id_header(each.column.header) or _counts_up(each)]
        amounts = [each for each in numeric if not any(each is serial for serial in self.serials)]
        self.figures = np.array([each.values for each in amounts], dtype=float).reshape(len(amounts), self.count).T
        self.is_rate = np.array([each.column.unit == "%" for each in amounts], dtype=bool)
        self.totals = Totals({at for at, number in enumerate(found.numbers) if number in found.formula_totals})
        self.items = np.nan_to_num(self.figures)
        """The figures, with zeros in the rows that are known to be totals."""
        self.items[list(self.totals.rows)] = 0
        self.labels = self._labels()
        self.describing = [each for each in columns if not any(each is amount for amount in amounts)]
        self.gaps = self._gaps(self.describing)
        self.styled = self._styled()
        numbers = np.array(found.numbers)
        self.breaks = set((np.flatnonzero(np.diff(numbers) > 1) + 1).tolist())
        """Rows that follow an empty row or a heading."""

    def run(self) -> Totals:
        if self.figures.size:
            self._by_arithmetic()
            self._by_label()
            self._unmarked_subtotals()
            self._unmarked_total()
        self._footer()
        if self.figures.size:
            self._check_last_row()
        return self.totals

    def _labels(self) -> dict[int, tuple[Naming, str]]:
        labels: dict[int, tuple[Naming, str]] = {}
        for each in reversed(self.columns):
            texts = each.values if each.column.kind == "text" else each.texts
            short = (text for text in set(texts) if isinstance(text, str) and len(text) < _LONGEST_LABEL)
            if named := {text for text in short if text[-1:].isalpha() or text[:1].isalpha() if naming(text)}:
                labels |= {at: (naming(str(text)), str(text)) for at, text in enumerate(texts) if text in named}
        return labels

    def _gaps(self, describing: Sequence[Typed]) -> set[int]:
        """The rows that lack half of what describes an item, such as its name, date and number."""
        is_empty = [np.array([value is None for value in each.values]) for each in describing]
        usual = [empty for empty in is_empty if empty.mean() <= 0.5]
        return set(np.flatnonzero(2 * np.sum(usual, axis=0) >= len(usual)).tolist()) if usual else set()

    def _styled(self) -> set[int]:
        """Bold among plain rows, or beside rows that are grouped under it."""
        numbers, bold, levels = self.found.numbers, self.found.bold, self.found.levels
        styled = (
            {at for at, number in enumerate(numbers) if number in bold} if len(bold) < _USUALLY * self.count else set()
        )
        for at, number in enumerate(numbers) if levels else ():
            if levels.get(number, 0) < max(levels.get(number - 1, 0), levels.get(number + 1, 0)):
                styled.add(at)
        return styled

    def _mark(self, rows: Iterable[int]) -> None:
        for at in rows:
            self.totals.rows.add(at)
            self.items[at] = 0

    def _by_arithmetic(self) -> None:
        """Totals under their items are found from the top, and those above them from the bottom."""
        named = {at for at, (how, _) in self.labels.items() if how != "statistic"}
        candidates = sorted((named | self.styled | self.gaps) - self.totals.rows)
        if len(candidates) > _MOST_TRIED:
            candidates = sorted((named | self.styled) - self.totals.rows)[-_MOST_TRIED:]
        under, above = self._sums(candidates, named, 1), self._sums(candidates[::-1], named, -1)
        first, second = (under, -1) if len(under) >= len(above) else (above, 1)
        self._mark(first)
        rest = [at for at in candidates[::second] if at not in first]
        self._mark(more := self._sums(rest, named, second))
        self.totals.headings = {at: items for at, items in (first | more).items() if items.start > at}
        for at in sorted(
            self.totals.rows & {at for at, n in enumerate(self.found.numbers) if n in self.found.formula_totals}
        ):
            if items := self._run_of(at, self.items, set(self.totals.rows), -1, is_named=False):
                self.totals.headings[at] = items

    def _sums(self, candidates: Sequence[int], named: set[int], step: int) -> dict[int, range]:
        """The candidates that add up a run of items before them, going by `step`, each with that run."""
        items, known, found = self.items.copy(), set(self.totals.rows), {}
        for at in candidates:
            if run := self._run_of(at, items, known, step, is_named=at in named):
                found[at], items[at] = run, 0
                known.add(at)
        return {at: found[at] for at in self._beyond_chance(found, named)}

    def _run_of(self, at: int, items: NDArray[np.float64], known: set[int], step: int, *, is_named: bool) -> range:
        """A run begins where a group does, and adds up exactly in half the columns.

        A label excuses rounding, and one of the other two.
        """
        own = np.nan_to_num(self.figures[at])
        used = np.flatnonzero(own)
        before = items[:at][::-1] if step == 1 else items[at + 1 :]
        if not used.size or not before.size:
            return range(0)
        edges = {*known, *(each - (step == 1) for each in self.breaks), -1 if step == 1 else self.count}
        whole = np.array(sorted(length for edge in edges if (length := step * (at - edge) - 1) > 0), dtype=int)
        lengths = np.concatenate([whole, np.arange(1, min(len(before), _LONGEST_PART) + 1)]) if is_named else whole
        sums = np.cumsum(before[: lengths.max(), used], axis=0)[lengths - 1]
        slack = np.abs(own[used]) * (_ROUNDING if is_named else _EXACT) + 0.011 * (own[used] % 1 != 0)
        agreeing = (np.abs(sums - own[used]) <= slack).sum(axis=1)
        is_enough = agreeing >= max(1, np.count_nonzero(~self.is_rate[used]) / 2)
        is_enough[: len(whole)] |= is_named & (agreeing[: len(whole)] > 0)
        if not is_enough.any():
            return range(0)
        length = int(lengths[(agreeing * is_enough).argmax()])
        return range(at - length, at) if step == 1 else range(at + 1, at + 1 + length)

    def _beyond_chance(self, runs: dict[int, range], named: set[int]) -> set[int]:
        """Of many rows that stand out alike, one or two add up by chance. Totals do so nearly all."""
        marked, alike = self.styled | self.gaps, defaultdict[object, set[int]](set)
        for at in (named | marked) - self.totals.rows:
            label = self.labels[at][1] if at in named and at not in marked else at in named
            alike[label, at in self.styled, at in self.gaps].add(at)
        sure = {at for rows in alike.values() if 2 * len(rows & runs.keys()) >= len(rows) for at in rows & runs.keys()}
        sure |= runs.keys() & named & marked
        ends = {0, self.count - 1} if self.count > 2 else set()
        sure |= runs.keys() & ends if self.count > _FEWEST_UNNAMED else set()
        if not self.totals.rows and all(len(runs[at]) == 1 for at in sure):  # A figure that merely comes twice.
            sure &= named & (marked | ends)
        # One row amid the items, with nothing but an empty cell to show, is an item.
        is_lone = len(sure | self.totals.rows) == 1 and not sure & (named | self.styled | ends)
        return set() if is_lone else sure

    def _by_label(self) -> None:
        """A stale total, or that of a list which shows only its largest items, does not add up. Its place tells."""
        repeats = Counter(label for _, label in self.labels.values())
        others = np.ones(self.count, dtype=bool)
        others[[*self.labels, *self.totals.rows]] = False
        if not others.any():
            return
        items, plain = self.items[others], np.flatnonzero(others)
        for at, (how, label) in self.labels.items():
            if at in self.totals.rows:
                continue
            own, is_last, is_first = self.figures[at], at > plain[-1], at < plain[0]
            holds_all = bool(np.any((own >= items.sum(axis=0)) & (items.sum(axis=0) > 0))) and len(plain) > 1
            is_largest = bool(np.any(np.abs(own) >= np.abs(items).max(axis=0)) or self.is_rate.all())
            stands_out = at in self.styled or at in self.gaps
            if how == "statistic":
                if is_last and (stands_out or self.totals.rows or self._is_statistic(own, self.figures[others])):
                    self._mark([at])
            elif how == "world" or is_first:
                if (is_last or is_first) and (holds_all or (stands_out and how == "whole label")):
                    self._mark([at])
            elif (stands_out and (how == "whole label" or is_last or self.totals.rows)) or (
                is_last and repeats[label] == 1 and (is_largest if how == "whole label" else holds_all)
            ):
                self._mark([at])
                if not np.isnan(own[~self.is_rate]).all():
                    self.totals.doubtful.add(at)

    @staticmethod
    def _is_statistic(own: NDArray[np.float64], figures: NDArray[np.float64]) -> bool:
        for value, column in zip(own, figures.T, strict=True):
            if len(known := column[~np.isnan(column)]) > 1:
                statistics = known.mean(), np.median(known), known.min(), known.max(), len(known)
                if np.isclose(statistics, value, rtol=_ROUNDING).any():
                    return True
        return False

    def _unmarked_subtotals(self) -> None:
        """A pivot that was pasted as plain text: the items add up to twice its total, each group to one of its rows."""
        ends = [at for at in (0, self.count - 1) if at in self.totals.rows]
        if len(self.totals.rows) != 1 or not ends:
            return
        rows = [at for at in range(self.count) if at != ends[0]]
        for total, figures in zip(self.figures[ends[0]], self.items.T, strict=True):
            if total and np.isclose(figures.sum(), 2 * total, rtol=_ROUNDING):
                for order in (rows, rows[::-1]):
                    if groups := _groups(order, figures):
                        self._mark(groups)
                        self.totals.doubtful.clear()
                        self.totals.headings = groups if order is rows else {}
                        return

    def _unmarked_total(self) -> None:
        """A first or last row that looks like any other, and equals the sum of the rest."""
        for at in (self.count - 1, 0) if not self.totals.rows and self.count > 3 else ():
            own, rest = self.items[at], np.delete(self.items, at, axis=0)
            addends = np.count_nonzero(rest, axis=0)
            matches = np.isclose(rest.sum(axis=0), own, rtol=_EXACT) & (own != 0) & (addends > 2)
            is_numbered = any(each.values[at] is not None for each in self.serials)
            if not matches.any() or is_numbered:
                continue
            is_telling = matches.sum() > 1 or own[matches][0] >= _SMALL_COUNT or own[matches][0] % 1
            is_precise = any(len(f"{abs(each):.10g}".replace(".", "").strip("0")) >= _PRECISE for each in own[matches])
            if is_precise or (is_telling and addends[matches].max() >= _FEWEST_UNNAMED):
                self._mark([at])
                return
            self.totals.possible.add(at)

    def _check_last_row(self) -> None:
        """A bare figure under the items is a total of some of them. A grand total should equal their sum."""
        totals, last = self.totals, max(set(range(self.count)) - self.totals.notes)
        if last not in totals.rows:
            filled = [
                each for each in self.describing if each.values.count(None) <= 1 + len(totals.rows | totals.notes)
            ]
            if (
                self.count > 3
                and filled
                and all(each.values[last] is None is each.texts[last] for each in self.describing)
            ):
                self._mark([last])
                totals.doubtful.add(last)
        elif self.labels.get(last, ("",))[0] == "whole label" and not self.is_rate.all():
            stated = self.figures[sorted(totals.rows)]
            if not np.isnan(stated).all() and not np.isclose(stated, self.items.sum(axis=0), rtol=_ROUNDING).any():
                totals.doubtful.add(last)

    def _footer(self) -> None:
        """Under the last items stand taxes, signatures and sources."""
        start = self.count
        while start > 1 and (start - 1 in self.gaps or start - 1 in self.totals.rows or self._is_note(start - 1)):
            start -= 1
        after_total = False
        for at in range(start, self.count):
            if at in self.totals.rows:
                after_total = True
            elif self._is_note(at) or (after_total and np.isnan(self.figures[at]).all()):
                self.totals.notes.add(at)
            elif after_total:
                self._mark([at])

    def _is_note(self, at: int) -> bool:
        """One cell of words, in a column of numbers or dates, or with a label as "Source: …" has."""
        cells = [(each, each.texts[at] or each.values[at]) for each in self.columns]
        filled = [(each, text) for each, text in cells if text is not None]
        if len(filled) != 1 or len(cells) < 2 or not isinstance(text := filled[0][1], str):
            return False
        return filled[0][0].values[at] is None or ": " in text


def _counts_up(column: Typed) -> bool:
    """As the rows' own numbers do, and years."""
    values = [value for value in column.values[:200] if isinstance(value, int | float)]
    return len(values) > 3 and values == list(range(int(values[0]), int(values[0]) + len(values)))


def _groups(rows: Sequence[int], figures: NDArray[np.float64]) -> dict[int, range]:
    """If the rows fall wholly into groups that each open with their sum: the opening rows, with the others."""
    groups, head, running = {}, None, 0.0
    for at in rows:
        if head is None:
            head, running = at, 0.0
        elif np.isclose(running := running + figures[at], figures[head], rtol=_ROUNDING):
            groups[head], head = range(head + 1, at + 1), None
    return groups if head is None else {}
