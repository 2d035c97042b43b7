"""Rules that score an answer without the model: words it must mention, and a range for its number."""

import re
from collections.abc import Mapping

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.columns import is_blank
from citewell.engine.scorecards.questions import Question, Rule
from citewell.engine.scorecards.scoring import YES_SCORE
from citewell.engine.scorecards.sheets import NumberCell
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language, stems
from citewell.engine.text.negation import clauses, is_negative
from citewell.engine.text.numbers import quantities_in, read_number
from citewell.engine.text.questions import expectation
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr


def read_rule(cells: Mapping[str, str], place: str) -> Rule | None:
    groups = (map(str.strip, group.split("|")) for group in re.split("[;,]", cells.get("must_mention", "")))
    wordings = (tuple(word for word in group if any(map(str.isalnum, word))) for group in groups)
    language = detect_language(cells["question"])
    minimum, maximum = (read_limit(cells.get(name, ""), language, place) for name in ("minimum", "maximum"))
    if minimum is not None and maximum is not None and minimum > maximum:
        raise InputError(
            tr(
                "{place}: the minimum ({minimum:g}) is above the maximum ({maximum:g}). Swap them.",
                place=place,
                minimum=minimum,
                maximum=maximum,
            )
        )
    rule = Rule(tuple(filter(None, wordings)), minimum, maximum)
    return rule if rule != Rule() else None


def read_limit(cell: str, language: str, place: str) -> float | None:
    """The question's language settles whether 1,500 has thousands or decimals."""
    if is_blank(cell):
        return None
    if (number := read_number(cell, "en" if isinstance(cell, NumberCell) else language)) is None:
        raise InputError(
            tr("{place}: the limit {cell!r} is not a number. Write one like 12.5.", place=place, cell=cell)
        )
    if number.is_ambiguous:
        raise InputError(tr("{place}: the limit {cell} is ambiguous. Write it as 1500 or 1.5.", place=place, cell=cell))
    return number.value


def apply_rule(question: Question, text: str) -> tuple[int, str]:
    """The score and the reason: 2 when all of the rule is met, 1 when part of an open question's is, else 0."""
    assert question.rule is not None
    checks = []
    for wordings in question.rule.must_mention:
        found = any(mentions(text, wording) for wording in wordings)
        words = " | ".join(wordings)
        checks.append(
            (found, tr("mentions {words}", words=words) if found else tr("does not mention {words}", words=words))
        )
    if question.rule.has_range:
        checks.append(_range_check(question.rule, number_in(text, question)))
    met = [passed for passed, _ in checks]
    score = YES_SCORE if all(met) else int(any(met) and question.kind == "open")
    return score, tr("By rule: {reasons}.", reasons="; ".join(reason for _, reason in checks))


def mentions(text: str, wording: str) -> bool:
    """In any inflection, and not after a denial: "we have no audit" does not mention an audit."""
    language = detect_language(text)
    wanted = stems(wording, language)
    for affirmed, denied in clauses(text):
        words = stems(affirmed + denied if is_negative(wording) else affirmed, language)
        if wanted and any(words[start : start + len(wanted)] == wanted for start in range(len(words))):
            return True
    return False


def number_in(text: str, question: Question) -> float | None:
    """The number that answers the question: the first that is not a year, a label or the question's own."""
    assert question.rule is not None
    limits = [limit for limit in (question.rule.minimum, question.rule.maximum) if limit is not None]
    names_year = all(1990 <= limit <= 2100 and f"{limit:g}" in question.text for limit in limits)
    wants_year, language = names_year or expectation(question.text) == "date", detect_language(question.text)
    stated = quantities_in(pattern("scorecards.labels").sub("", fold(text)), detect_language(text, language))
    found = [each for each in stated if (each.is_year and 1900 <= each.value < 2100) == wants_year]
    if pattern("scorecards.asks_share").search(fold(question.text)):
        found = [each for each in found if each.dimension == "share"] or found
    echoed = {each.value for each in quantities_in(question.text, language)}
    return next((each.value for each in sorted(found, key=lambda each: (each.is_loose, each.value in echoed))), None)


def _range_check(rule: Rule, number: float | None) -> tuple[bool, str]:
    if number is None:
        return False, tr("states no number")
    if rule.minimum is not None and number < rule.minimum:
        return False, tr("{number:.12g} is below {limit:.12g}", number=number, limit=rule.minimum)
    if rule.maximum is not None and number > rule.maximum:
        return False, tr("{number:.12g} is above {limit:.12g}", number=number, limit=rule.maximum)
    return True, tr("{number:.12g} is within the range", number=number)
