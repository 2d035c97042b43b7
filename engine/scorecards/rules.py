"""Rules that score an answer without the model: words it must mention, and a range for its number."""

import re
from collections.abc import Mapping
from dataclasses import replace

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.columns import is_blank
from citewell.engine.scorecards.questions import Question, Rule
from citewell.engine.scorecards.scoring import YES_SCORE
from citewell.engine.scorecards.sheets import NumberCell
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language, stems, words
from citewell.engine.text.limits import converted, in_digits, measures_in
from citewell.engine.text.negation import clauses, is_negative
from citewell.engine.text.numbers import quantities_in, read_number
from citewell.engine.text.values import Quantity
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr

_NO_UNIT = Quantity((1.0,))
_YEARS = range(1900, 2101)


def read_rule(cells: Mapping[str, str], place: str) -> Rule | None:
    groups = (map(str.strip, group.split("|")) for group in re.split("[;,]", cells.get("must_mention", "")))
    wordings = (tuple(word for word in group if any(map(str.isalnum, word))) for group in groups)
    language = detect_language(cells["question"])
    limits = [read_limit(cells.get(name, ""), language, place) for name in ("minimum", "maximum")]
    unit = next((each for each in limits if each and each.dimension), None)
    minimum, maximum = (
        (converted(each, unit) if unit and each.dimension else each.value) if each else None for each in limits
    )
    if all(limits) and None in (minimum, maximum):
        raise InputError(tr("{place}: the two limits measure different things. Give them one unit.", place=place))
    if minimum is not None and maximum is not None and minimum > maximum:
        raise InputError(
            tr(
                "{place}: the minimum ({minimum:g}) is above the maximum ({maximum:g}). Swap them.",
                place=place,
                minimum=minimum,
                maximum=maximum,
            )
        )
    rule = Rule(tuple(filter(None, wordings)), minimum, maximum, unit.unit if unit else "")
    return rule if rule != Rule() else None


def read_limit(cell: str, language: str, place: str) -> Quantity | None:
    """The question's language settles whether 1,500 has thousands or decimals."""
    if is_blank(cell):
        return None
    if (number := read_number(cell, "en" if isinstance(cell, NumberCell) else language)) is None:
        raise InputError(
            tr("{place}: the limit {cell!r} is not a number. Write one like 12.5.", place=place, cell=cell)
        )
    if number.is_ambiguous:
        raise InputError(tr("{place}: the limit {cell} is ambiguous. Write it as 1500 or 1.5.", place=place, cell=cell))
    return number


def apply_rule(question: Question, text: str) -> tuple[int, str]:
    """The score and the reason: 2 when all of the rule is met, 1 when part of an open question's is, else 0."""
    assert question.rule is not None
    checks = []
    for wordings in question.rule.must_mention:
        found = any(mentions(text, wording) for wording in wordings)
        names = " | ".join(wordings)
        checks.append(
            (found, tr("mentions {words}", words=names) if found else tr("does not mention {words}", words=names))
        )
    if cannot_convert(question, text):
        checks.append(
            (False, tr("gives no figure that converts to {unit}", unit=(_unit_of(question) or _NO_UNIT).unit))
        )
    elif question.rule.has_range:
        checks.append(_range_check(question.rule, number_in(text, question)))
    met = [passed for passed, _ in checks]
    score = YES_SCORE if all(met) else int(any(met) and question.kind == "open")
    return score, tr("By rule: {reasons}.", reasons="; ".join(reason for _, reason in checks))


def mentions(text: str, wording: str) -> bool:
    """In any inflection, and not after a denial: "we have no audit" does not mention an audit."""
    language = detect_language(text)
    wanted = stems(wording, language)
    for affirmed, denied in clauses(text):
        said = stems(affirmed + denied if is_negative(wording) else affirmed, language)
        if wanted and any(said[start : start + len(wanted)] == wanted for start in range(len(said))):
            return True
    return False


def number_in(text: str, question: Question) -> float | None:
    """The number that answers the question, in its limits' unit: the first that is no year, label or echo of it."""
    figures, unit = _figures_in(text, question), _unit_of(question)
    if not unit:
        return next((each.value for each in figures), None)
    # A table gives its unit once, in a heading.
    named = _units_named(text, detect_language(text, detect_language(question.text)))
    if len(named) == 1 and not any(each.dimension for each in figures):
        figures = [replace(each, dimension=named[0].dimension, size=named[0].size) for each in figures]
    return next((value for each in figures if (value := converted(each, unit)) is not None), None)


def cannot_convert(question: Question, text: str) -> bool:
    """Whether the text has figures, but none that can be held against the limits."""
    has_range = question.rule is not None and question.rule.has_range
    return has_range and bool(_figures_in(text, question)) and number_in(text, question) is None


def _figures_in(text: str, question: Question) -> list[Quantity]:
    """The likeliest first. Limits that look like years and have no unit ask for a year, where the text has one."""
    language, bare = detect_language(question.text), in_digits(pattern("scorecards.labels").sub("", fold(text)))
    stated = quantities_in(bare, detect_language(text, language))
    years = [each for each in stated if each.is_year and each.value in _YEARS]
    wants_year = years and all(limit in _YEARS for limit in _limits(question)) and not _unit_of(question)
    found = years if wants_year else [each for each in stated if each not in years]
    asks_share = bool(pattern("scorecards.asks_share").search(fold(question.text)))
    echoed = {each.value for each in quantities_in(question.text, language)}
    return sorted(
        found, key=lambda each: (each.is_loose, each.dimension != "share" and asks_share, each.value in echoed)
    )


def _limits(question: Question) -> list[float]:
    assert question.rule is not None
    return [limit for limit in (question.rule.minimum, question.rule.maximum) if limit is not None]


def _unit_of(question: Question) -> Quantity | None:
    """That of the limits' cells, of the question's figure that equals a limit, or the one unit that it asks in."""
    assert question.rule is not None
    language = detect_language(question.text)
    figures = measures_in(question.text, language)
    own = [*_units_named(question.rule.unit, language), *(each for each in figures if each.value in _limits(question))]
    # "By what year" and "each day" name no unit of the answer.
    named = [each for each in _units_named(question.text, language) if each.dimension != "time" and not figures]
    return own[0] if own else named[0] if len(named) == 1 else None


def _units_named(text: str, language: str) -> list[Quantity]:
    """A single letter is seldom one, unless it stands alone."""
    names = [
        each
        for each in (*words(text), *re.findall("[%$€£]", text))
        if len(each) > 1 or not each.isalpha() or each == text
    ]
    units = (read_number(f"2 {name}", language) for name in names)
    return list({(each.dimension, each.size): each for each in units if each and each.dimension}.values())


def _range_check(rule: Rule, number: float | None) -> tuple[bool, str]:
    if number is None:
        return False, tr("states no number")
    if rule.minimum is not None and number < rule.minimum:
        return False, tr("{number:.12g} is below {limit:.12g}", number=number, limit=rule.minimum)
    if rule.maximum is not None and number > rule.maximum:
        return False, tr("{number:.12g} is above {limit:.12g}", number=number, limit=rule.maximum)
    return True, tr("{number:.12g} is within the range", number=number)
