"""Rules that score an answer without the model: words it must mention, and a range for its number."""

import re
from collections.abc import Mapping

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.numbers import read_limit, stated_number
from citewell.engine.scorecards.questions import Question, Rule
from citewell.engine.scorecards.scoring import YES_SCORE
from citewell.engine.text.language import detect_language, stems
from citewell.engine.text.negation import clauses, is_negative


def read_rule(cells: Mapping[str, str], place: str) -> Rule | None:
    groups = (map(str.strip, group.split("|")) for group in re.split("[;,]", cells.get("must_mention", "")))
    wordings = (tuple(word for word in group if any(map(str.isalnum, word))) for group in groups)
    minimum, maximum = (read_limit(cells.get(name, ""), f"{place}: the {name}") for name in ("minimum", "maximum"))
    if minimum is not None and maximum is not None and minimum > maximum:
        raise InputError(f"{place}: the minimum ({minimum:g}) is above the maximum ({maximum:g}). Swap them.")
    rule = Rule(tuple(filter(None, wordings)), minimum, maximum)
    return rule if rule != Rule() else None


def apply_rule(question: Question, text: str) -> tuple[int, str]:
    """The score and the reason: 2 when all of the rule is met, 1 when part of an open question's is, else 0."""
    assert question.rule is not None
    checks = []
    for wordings in question.rule.must_mention:
        found = any(mentions(text, wording) for wording in wordings)
        checks.append((found, f"{'mentions' if found else 'does not mention'} {' or '.join(wordings)}"))
    if question.rule.has_range:
        checks.append(_range_check(question.rule, number_in(text, question)))
    met = [passed for passed, _ in checks]
    score = YES_SCORE if all(met) else int(any(met) and question.kind == "open")
    return score, f"By rule: {'; '.join(reason for _, reason in checks)}."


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
    assert question.rule is not None
    limits = [limit for limit in (question.rule.minimum, question.rule.maximum) if limit is not None]
    years = all(1990 <= limit <= 2100 and f"{limit:g}" in question.text for limit in limits)
    language = detect_language(text, default=detect_language(question.text))
    return stated_number(text, question.text, language, wants_year=years)


def _range_check(rule: Rule, number: float | None) -> tuple[bool, str]:
    if number is None:
        return False, "states no number"
    if rule.minimum is not None and number < rule.minimum:
        return False, f"{number:.12g} is below {rule.minimum:.12g}"
    if rule.maximum is not None and number > rule.maximum:
        return False, f"{number:.12g} is above {rule.maximum:.12g}"
    return True, f"{number:.12g} is within the range"
