"""Spots a plain denial. Small models often read past one."""

import re

from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.wording import pattern


def clauses(text: str, language: str | None = None) -> list[tuple[str, str]]:
    """Each clause, folded, as what it affirms and what follows a negation."""
    denial = pattern("negation.denials", language or detect_language(text))
    parts = []
    for clause in re.split(rf"[.;:!?]\s|\n|,? {pattern('negation.clause_breaks').pattern} ", fold(text)):
        start = found.start() if (found := denial.search(clause)) else len(clause)
        parts.append((clause[:start], clause[start:]))
    return parts


def is_negative(text: str, language: str | None = None) -> bool:
    return any(denied for _, denied in clauses(text, language))


def stated_verdict(text: str) -> bool | None:
    """True for an answer that begins with a yes, False for one that begins with a no."""
    opening = re.sub(r"^\W+", "", fold(text))
    return True if pattern("negation.yes").match(opening) else False if pattern("negation.no").match(opening) else None
