"""Reads one cell: the model answers under its type's grammar, and code finds that value in the evidence."""

import datetime
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from rapidfuzz import fuzz, utils

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.calculation import Calculator, written
from citewell.engine.asking.checking import ReplyChecker
from citewell.engine.asking.concluding import joined
from citewell.engine.asking.confidence import at_most_doubtful, scaled
from citewell.engine.asking.reading import calculated
from citewell.engine.asking.sharing import first_chance, relevance_of, shared_prompt
from citewell.engine.base.odds import log_odds
from citewell.engine.base.prompts import load_prompts, one_of
from citewell.engine.evidence.amounts import SIGNS
from citewell.engine.evidence.types import CONFIDENT, Cited, Excerpt, Section
from citewell.engine.grid.columns import Column
from citewell.engine.grid.values import (
    PERIODS,
    Habits,
    Value,
    dates_in,
    durations_in,
    has_number,
    read_value,
    values_in,
)
from citewell.engine.text.language import detect_language, words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.limits import in_digits
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.wording import entries
from citewell.models.interface import Generation, Prompt, Request
from citewell.resources.messages import tr_in

_ANSWER, _WORK, _WORDS, _UNKNOWN = "Answer:", "Work:", "Words:", "Unknown"
_WORD = "[^ \\n0-9.,;:]{1,20}"
_GRAMMARS = {
    "amount": f'"-"? ([{SIGNS}] " "? | [A-Z]{{3}} " " | [A-Z]{{1,2}} "$")? "-"? [0-9] ([., \']? [0-9])* '
    f'(" "? {_WORD} (" " {_WORD})?)?',
    "date": f"[0-9]{{1,4}} ([./-] [0-9]{{1,4}}){{2}} | "
    f'([0-9]{{1,2}} "."? " ")? ({_WORD} "."? " " ([0-9]{{1,2}} ", ")?)? [0-9]{{4}}',
    "duration": f'([0-9]+ ("." [0-9]+)? | {_WORD}) (" (" [0-9]+ ")")? [ -] ([a-z]{{3,11}} " ")? period',
}
"""The other types take any one line."""
_TOKENS = {"text": 90, "list": 120}
_VALUE_TOKENS = 36
_USUAL_LOGPROB = -0.3
"""Of a token, for servers that do not say."""
_COPIED = 90
"""How alike, out of 100, a name and a stretch of the evidence must be."""


@dataclass(frozen=True)
class _Found:
    text: str
    excerpts: Sequence[Excerpt]
    doubt: str = ""
    """Why a person should check it."""


def read_cell(column: Column, plan: Plan, asked: Asked, sections: Sequence[Section]) -> Draft:
    excerpts = [excerpt for section in sections for excerpt in section.excerpts]
    hint = load_prompts("cell")["hints"][column.type].format(choices="; ".join(column.choices))
    prompt = shared_prompt("cell", sections, f"{plan.question} ({hint})")
    limit = _TOKENS.get(column.type or "", _VALUE_TOKENS) * (1 if asked.language == "en" else 2)
    reply = asked.generate(
        Request(prompt, limit + max(map(len, column.choices), default=0), ("\n",), _grammar(column, asked))
    )
    text = reply.text.strip()
    opening = next((each for each in (_ANSWER, _WORK, _WORDS) if text.startswith(each)), "")
    said = text.removeprefix(opening).strip()
    if (
        (not said and opening != _WORK)
        or said.startswith(_UNKNOWN)
        or (is_refusal(said) and said not in ("", *column.choices))
    ):
        return Draft()
    finder, notes = _ValueFinder(asked, plan.question, excerpts), list[str]()
    if opening == _WORK:
        found, notes = _worked_out(asked, column, prompt, finder)
    else:
        found = finder.find(column, replace(reply, text=said), in_words=opening == _WORDS)
    if not found:  # If the model was sure that the answer was here, "not found" would claim too much.
        return Draft(nearest=[finder.best(excerpts).source] * (first_chance(reply) >= CONFIDENT))
    signals = {
        "cell": 1.0,
        "cell_sure": scaled(log_odds(first_chance(reply))),
        "cell_doubt": 1 - math.exp(fmean(reply.logprobs[2:] or (_USUAL_LOGPROB,))),
    }
    sources = tuple(dict.fromkeys(source for each in found.excerpts for source in each.sources))
    is_doubtful = bool(found.doubt) or opening == _WORK
    return Draft(
        [Cited(found.text, sources)], at_most_doubtful(signals) if is_doubtful else signals, [*notes, found.doubt]
    )


def _grammar(column: Column, asked: Asked) -> str:
    value = one_of(column.choices) if column.choices else _GRAMMARS.get(column.type or "", "line")
    work = f' | "{_WORK}"' * (column.type in ("amount", "date") and asked.settings.use_programs)
    in_words = f' | "{_WORDS} " line' * (column.type in _GRAMMARS)
    periods = one_of(
        word for table in entries("columns.periods").values() for forms in table.values() for word in forms
    )
    return (
        f'root ::= "{_UNKNOWN}" | "{_ANSWER} " value{work}{in_words}\n'
        f"value ::= {value}\nline ::= [^\\n]+\nperiod ::= {periods}"
    )


def _worked_out(
    asked: Asked, column: Column, prompt: Prompt, finder: "_ValueFinder"
) -> tuple[_Found | None, list[str]]:
    calculator = Calculator(finder.question, finder.excerpts, finder.language)
    if not (worked := calculated(asked, prompt, calculator)) or not worked.excerpts:
        return None, []
    if not (value := read_value(written(worked.result, "en"), column, "en")) or (
        isinstance(worked.result, datetime.date) != (column.type == "date")
    ):
        return None, []
    result = value.written(asked.language)
    note = tr_in(asked.language, "Worked out as {working} = {result}", working=worked.working, result=result)
    return _Found(result, worked.excerpts), [note]


class _ValueFinder:
    """Finds what the model said in the evidence. The value that it gives back is read from there, by code."""

    def __init__(self, asked: Asked, question: str, excerpts: Sequence[Excerpt]) -> None:
        self._asked, self.question, self.excerpts = asked, question, excerpts
        text = "\n".join(each.text for each in excerpts)
        self.language = detect_language(text, asked.library.language())
        self._habits = Habits.of(text, self.language)

    def find(self, column: Column, reply: Generation, in_words: bool) -> _Found | None:
        typed: dict[str | None, Callable[[str], _Found | None]] = {
            "amount": self._amount,
            "date": self._date,
            "duration": self._duration,
        }
        if column.type == "choice":
            return self._choice(reply.text, column)
        if column.type == "list":
            return self._list(reply)
        if column.type not in typed:
            return (self._copied(reply.text) if reply.finish != "length" else None) or self._checked(reply)
        # Words such as "30 days after delivery" hold a figure, but are not that figure.
        if not in_words and (found := typed[column.type](reply.text)):
            return found
        doubt = tr_in(self._asked.language, "These are the document's words, and no value of the column's type.")
        found = self._copied(reply.text)
        return replace(found, doubt=doubt) if found else None

    def relevance(self, excerpts: Sequence[Excerpt], more: str = "") -> list[float]:
        texts = [f"{each.heading}\n{each.whole_text}" for each in excerpts]
        return relevance_of(self._asked, f"{self.question} {more}".strip(), texts)

    def best(self, excerpts: Sequence[Excerpt], more: str = "") -> Excerpt:
        scores = self.relevance(excerpts, more) if len(excerpts) > 1 else [0.0]
        return excerpts[scores.index(max(scores))]

    def _amount(self, said: str) -> _Found | None:
        # The model may keep the document's decimal mark, or write the English one.
        for mark in dict.fromkeys((self._habits.decimal_mark, ".")):
            if not (meant := next(values_in(said, mark, self.language), None)) or not isinstance(meant.content, float):
                continue
            holding = {
                excerpt: replace(each, content=each.content * scale)
                for excerpt in self.excerpts
                for each in values_in(excerpt.text, self._habits.decimal_mark, self.language)
                if isinstance(each.content, float)
                for scale in [1.0 if each.unit == "%" else excerpt.scale]
                if abs(meant.content) in (abs(each.content), abs(each.content * scale))
            } or {each: meant for each in self.excerpts if has_number(each.text, meant.content, self.language)}
            if holding:
                best = self.best([each for each in holding if holding[each].unit == meant.unit] or list(holding))
                is_money = meant.is_money or (not meant.unit and bool(re.search(r"[.,]\d\d$", said)))
                return _Found(self._habits.with_currency(holding[best], is_money).written(self._asked.language), [best])
        return None

    def _date(self, said: str) -> _Found | None:
        meant = {day for days in dates_in(said, self.language) for day in days}
        holding = {
            excerpt: days
            for excerpt in self.excerpts
            for days in dates_in(excerpt.text, self.language)
            if meant & {*days}
        }
        if not holding:
            return self._date_in_another_language(meant.pop()) if len(meant) == 1 else None
        best = self.best([each for each in holding if len(holding[each]) == 1] or list(holding))
        days, order = holding[best], self._habits.day_comes_first
        if len(days) == 1 or order is not None:
            return _Found(Value(days[0 if order else -1]).written(self._asked.language), [best])
        either, other = (Value(day).written(self._asked.language) for day in days)
        text = tr_in(self._asked.language, "{one} or {other}", one=either, other=other)
        return _Found(
            text,
            [best],
            tr_in(self._asked.language, "The document does not show whether the day or the month comes first."),
        )

    def _date_in_another_language(self, day: datetime.date) -> _Found | None:
        """The model has translated a month's name that code does not know, so only the day and the year are checked."""
        shape = re.compile(rf"(?<!\d)0?{day.day}\w{{0,2}}\.? (?:\w\w )?([^\W\d]{{3,}})\.? (?:\w\w )?{day.year}")
        holding = [
            each
            for each in self.excerpts
            if any(not look_up(name.lower(), "months") for name in shape.findall(each.text))
        ]
        return _Found(Value(day).written(self._asked.language), [self.best(holding)]) if holding else None

    def _duration(self, said: str) -> _Found | None:
        def seconds(value: Value) -> float:
            return float(value.content) * PERIODS[value.unit] if isinstance(value.content, float) else 0

        def holds(text: str) -> bool:
            # "From year to year" has no number.
            return any(seconds(each) == seconds(meant) for each in durations_in(text, self.language)) or (
                meant.content == 1 and words(text).count(words(said)[-1]) > 1
            )

        if not (found := durations_in(said, self.language) or durations_in(said, "en")):
            return None
        meant = found[0]
        if not (holding := [each for each in self.excerpts if holds(each.text)]):
            return None
        # Working days are not days, so a word between the number and the period is kept.
        is_plain = len(in_digits(said).split()) < 3
        return _Found(meant.written(self._asked.language) if is_plain else in_digits(said), [self.best(holding)])

    def _choice(self, said: str, column: Column) -> _Found | None:
        if not (value := read_value(said, column, self.language)):
            return None
        choice = str(value.content)
        doubt = tr_in(self._asked.language, "The document does not use this word, so it is the model's reading.")
        found = self._copied(choice) or _Found(choice, [self.best(self.excerpts, choice)], doubt)
        return replace(found, text=choice)

    def _list(self, reply: Generation) -> _Found | None:
        items = [each.strip() for each in reply.text.split(";") if each.strip()][
            : -1 if reply.finish == "length" else None
        ]
        found = [self._copied(each) for each in dict.fromkeys(items)]
        if not (kept := [each for each in found if each]):
            return self._checked(reply)
        is_whole = len(kept) == len(found) and reply.finish != "length"
        doubt = "" if is_whole else tr_in(self._asked.language, "This may be incomplete. Open its sources to read on.")
        return _Found("; ".join(each.text for each in kept), [e for each in kept for e in each.excerpts], doubt)

    def _copied(self, said: str) -> _Found | None:
        """Words that stand in a sentence, or run over two lines. Any digits must be the same."""
        wanted = " ".join(utils.default_process(said).split())

        def holds(*excerpts: Excerpt) -> bool:
            text = " ".join(utils.default_process(" ".join(each.text for each in excerpts)).split())
            if f" {wanted} " in f" {text} ":
                return True
            is_alike = 12 < len(wanted) <= len(text) and fuzz.partial_ratio(wanted, text) >= _COPIED
            return is_alike and set(wanted.split()) <= set(text.split())

        if wanted and (holding := list(filter(holds, self.excerpts))):
            return _Found(said, [self.best(holding)])
        return next((_Found(said, pair) for pair in pairwise(self.excerpts) if wanted and holds(*pair)), None)

    def _checked(self, reply: Generation) -> _Found | None:
        checker = ReplyChecker(self.excerpts, self.language, self._asked.entailer, self.question, self.best)
        checked = checker.check(reply)
        sources = {source for each in checked.sentences for source in each.sources}
        doubt = tr_in(self._asked.language, "This may be incomplete. Open its sources to read on.") * checked.has_gap
        quoted = [each for each in self.excerpts if each.source in sources]
        return _Found(joined(checked.sentences), quoted, doubt) if quoted else None
