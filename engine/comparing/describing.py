"""Says what an edit touches, such as a period or a negation, and puts it in a short line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from citewell.engine.comparing.edits import Edit, Stretch, is_reference
from citewell.engine.comparing.types import KEY_ASPECTS, Aspect
from citewell.engine.comparing.version import Version
from citewell.engine.evidence.figures import figures_in
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import is_in, look_up
from citewell.engine.text.values import Quantity, as_date
from citewell.engine.text.wording import listed
from citewell.resources.messages import tr

_ITEM_NUMBER = re.compile(r"\(?\d\)")
_SHORT_EDIT = 3
_LONGEST_PHRASE = 12
_MOST_LINES = 3
_LEAD = 4
"""Words shown before the one that matters, when a long phrase is cut."""


@dataclass(frozen=True)
class Description:
    aspect: Aspect
    line: str
    size: int
    """In words."""
    is_precise: bool
    """A few words were put in place of others, so the aspect is what changed, and not just something in the text."""

    @property
    def weight(self) -> int:
        if self.aspect in KEY_ASPECTS:
            return 5 if self.is_precise else 4
        return {"obligation": 3, "wording": 2}.get(self.aspect, 0)


def summary_of(descriptions: Sequence[Description]) -> tuple[str, tuple[Aspect, ...]]:
    ranked = sorted(descriptions, key=lambda each: (-each.weight, -min(each.size, _LONGEST_PHRASE)))
    lines = list(dict.fromkeys(each.line for each in ranked))
    more = [tr("other edits: {count}", count=len(lines) - _MOST_LINES)] if len(lines) > _MOST_LINES else []
    return "; ".join([*lines[:_MOST_LINES], *more]), tuple(dict.fromkeys(each.aspect for each in ranked))


def clipped(text: str, around: int = 0) -> str:
    """Its opening words, or those near the word at the offset `around`."""
    words = text.split()
    if len(words) <= _LONGEST_PHRASE:
        return " ".join(words)
    start = min(max(len(text[:around].split()) - _LEAD, 0), len(words) - _LONGEST_PHRASE)
    end = start + _LONGEST_PHRASE
    return "…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words))


class Describer:
    def __init__(self, old: Version, new: Version, language: str) -> None:
        self._old, self._new, self._language = old, new, language

    def describe(self, edit: Edit) -> Description:
        size = max(len(edit.old.words), len(edit.new.words))
        is_paired = bool(edit.old.units and edit.new.units)
        if is_paired:
            olds, news = self._with_context(edit)
        else:
            olds, news = _after_title(self._old, edit.old), _after_title(self._new, edit.new)
        aspect = "punctuation" if edit.is_slight else self._aspect(edit, olds, news)
        was, now = self._phrase(self._old, olds, aspect), self._phrase(self._new, news, aspect)
        if was and now:
            line = tr("“{old}” became “{new}”", old=was, new=now)
        else:
            line = tr("“{text}” was added", text=now) if now else tr("“{text}” was removed", text=was)
        return Description(aspect, line, size, bool(was and now) and size <= _LONGEST_PHRASE)

    def _with_context(self, edit: Edit) -> tuple[range, range]:
        """A figure is shown whole, with its unit, and a word or two that came or went between their neighbours."""
        olds, news = edit.old.words, edit.new.words
        old_all, new_all = self._old.words_of(edit.old.units), self._new.words_of(edit.new.units)
        has_figure = any(map(self._is_figure, (*self._old.keys(olds), *self._new.keys(news))))
        needs_neighbours = not (olds and news) and max(len(olds), len(news)) <= _SHORT_EDIT

        def reach(i: int, j: int, step: int) -> int:
            """How many of the equal words from there on to take."""
            keys: list[str] = []
            while i in old_all and j in new_all and len(keys) < 6 and self._old.words[i].key == self._new.words[j].key:
                keys.append(self._old.words[i].key)
                i, j = i + step, j + step
            taken = next((count for count, key in enumerate(keys) if not self._is_figure(key)), len(keys))
            if step > 0 and any(look_up(fold(key), "units") for key in keys[taken + 1 : taken + 2]):
                taken += 2  # As in "10 business days".
            return max(taken if has_figure else 0, min(needs_neighbours, len(keys)))

        left, right = reach(olds.start - 1, news.start - 1, -1), reach(olds.stop, news.stop, 1)
        return range(olds.start - left, olds.stop + right), range(news.start - left, news.stop + right)

    def _aspect(self, edit: Edit, olds: range, news: range) -> Aspect:
        was, now = self._old.keys(edit.old.words), self._new.keys(edit.new.words)
        is_short = max(len(was), len(now)) <= _SHORT_EDIT
        before, after = self._figures(self._old, olds, is_short), self._figures(self._new, news, is_short)
        if differing := before ^ after:
            return min((aspect for aspect, _ in differing), key=get_args(Aspect).index)
        if not edit.old.units or not edit.new.units:
            return "wording"
        # A rewritten sentence may only have its "not" in another place.
        old_all, new_all = (
            self._old.keys(self._old.words_of(edit.old.units)),
            self._new.keys(self._new.words_of(edit.new.units)),
        )
        if self._denials(was) != self._denials(now) and (is_short or self._denials(old_all) != self._denials(new_all)):
            return "negation"
        if _has_opposite(was, now) or _has_opposite(now, was):
            return "negation"
        old_modals, new_modals = ({key for key in keys if self._is_modal(key)} for keys in (was, now))
        return "obligation" if old_modals != new_modals and is_short else "wording"

    def _figures(self, version: Version, words: range, is_short: bool) -> set[tuple[Aspect, object]]:
        """By value, so that "thirty days" is "30 days". The numbers of clauses are left out.

        So is a spelled number with no unit in a long edit, which is mostly "third party" or "the two".
        """
        if not any(map(self._is_figure, version.keys(words))):
            return set()
        text, end = "", version.words[words[0]].start
        for index in words:
            word = version.words[index]
            is_item = (
                not is_short
                and _ITEM_NUMBER.match(version.text, word.start)
                and not self._is_figure(version.words[index - 1].key)
            )
            is_clause_number = is_item or (word.key[0].isdigit() and is_reference(version, index))
            text += ";" if is_clause_number else version.text[end : word.end].replace("(", "").replace(")", "")
            end = word.end
        is_timed = any((look_up(fold(key), "units") or "").startswith("time") for key in version.keys(words))
        found: set[tuple[Aspect, object]] = set()
        for token in figures_in(text, self._language):
            if date := as_date(value := token.value):
                found.add(("date", date))
            elif isinstance(value, Quantity) and (is_short or value.dimension or re.search(r"\d", token.text)):
                is_period = value.dimension == "time" or (is_timed and not value.dimension)
                found.add(("period" if is_period else "amount", (value.value * value.size, value.dimension)))
        return found

    def _phrase(self, version: Version, words: range, aspect: Aspect) -> str:
        if not words:
            return ""
        start, end = version.words[words[0]].start, version.words[words[-1]].end
        # What is joined to a word, as in "30-day" or "(Fees)", is shown with it.
        start -= len(re.split(r"\s", version.text[max(start - 30, 0) : start])[-1])
        end += len(re.split(r"\s", version.text[end : end + 30])[0].rstrip(".,;:"))
        is_wanted = self._is_denial if aspect == "negation" else self._is_number
        wanted = (
            i
            for i in words
            if aspect in KEY_ASPECTS
            and is_wanted(version.words[i].key)
            and not (aspect != "negation" and is_reference(version, i))
        )
        return clipped(version.text[start:end], version.words[next(wanted, words[0])].start - start)

    def _is_number(self, key: str) -> bool:
        return any(map(str.isdigit, key)) or bool(look_up(fold(key), "numbers", self._language))

    def _is_figure(self, key: str) -> bool:
        """Or a part of one. "May" is far more often a verb."""
        tables = ("units", "scales") if self._is_modal(key) else ("units", "scales", "months")
        return key == "-" or self._is_number(key) or any(look_up(fold(key), table, self._language) for table in tables)

    def _is_denial(self, key: str) -> bool:
        return is_in(fold(key), "negators", self._language) or is_in(fold(key), "comparing.negations", self._language)

    def _denials(self, keys: Sequence[str]) -> int:
        return sum(map(self._is_denial, keys))

    def _is_modal(self, key: str) -> bool:
        return is_in(fold(key), "comparing.modals", self._language)


def _after_title(version: Version, stretch: Stretch) -> range:
    """The title of a clause that came or went is in the change's heading already."""
    has_title = len(stretch.units) > 1 and version.units[stretch.units.start].is_title
    return version.words_of(stretch.units[1:]) if has_title else stretch.words


def _has_opposite(keys: Sequence[str], others: Sequence[str]) -> bool:
    """Such as "unlimited" for "limited", or "nedrīkst" for "drīkst"."""
    return any(prefix + key in others for key in keys if len(key) > 2 for prefix in listed("polarity.prefixes"))
