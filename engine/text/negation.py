"""Spots a plain denial, in English or Latvian. Small models often read past one."""

import re

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, detect_language, stem, words

_CLAUSE_END = re.compile(r"[.;:!?]\s|\n|,? (?:but|bet|however) ")
_NEGATION = re.compile(r"\b(?:not(?! only)|never|without|neither|nor|nav|nekad|bez|netiek|nebija)\b|n['’]t\b")
_ENGLISH_NO = re.compile(r"\bno\b(?!\.| (?:less|more|fewer|later) than)")  # In Latvian, "no" means "from".


def clauses(text: str) -> list[tuple[str, str]]:
    """Each clause, folded, as what it affirms and what follows a negation."""
    patterns = [_NEGATION] if detect_language(text) == "lv" else [_NEGATION, _ENGLISH_NO]
    parts = []
    for clause in _CLAUSE_END.split(fold(text)):
        start = min((found.start() for pattern in patterns if (found := pattern.search(clause))), default=len(clause))
        parts.append((clause[:start], clause[start:]))
    return parts


def is_negative(text: str) -> bool:
    return any(denied for _, denied in clauses(text))


def denies(sentence: str, question: str) -> bool:
    """Whether most of what the question asks about stands after a negation."""
    language = detect_language(question)
    asked = set(content_stems(question, language))
    if is_negative(question):
        return False
    if language == "lv" and any(word.startswith("ne") and stem(word[2:], "lv") in asked for word in words(sentence)):
        return True
    return any(
        len(asked.intersection(content_stems(denied, language))) > len(asked) / 2 for _, denied in clauses(sentence)
    )
