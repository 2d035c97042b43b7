"""Tells a yes/no question from an open one by how its clauses begin."""

import re

from citewell.engine.scorecards.questions import Kind
from citewell.engine.text.folding import fold

_AUXILIARIES = "is are was were do does did has have had can could will would shall should must"
_CLOSED = {
    *_AUXILIARIES.split(),
    *(f"{verb}n't" for verb in _AUXILIARIES.split()),
    *("can't", "won't", "whether", "confirm"),
    *("vai", "ist", "sind", "hat", "haben", "gibt", "wird", "werden", "czy", "est-ce"),
}
_OPEN = {
    *("how", "what", "which", "who", "whom", "whose", "when", "where", "why"),
    *("describe", "explain", "list", "outline", "summarise", "summarize", "provide", "give"),
    *("ka", "kas", "ko", "kam", "kad", "kur", "kapec", "kadel", "kalab", "cik", "cikos", "kurp"),
    *(stem + ending for stem in ("kad", "kur") for ending in ("s", "a", "i", "u", "as", "am", "ai", "us", "os", "iem")),
    *(verb + ending for verb in ("apraksti", "nosauci", "uzskaiti", "noradi", "raksturoji") for ending in ("", "et")),
    *("wie", "welche", "welcher", "welches", "wer", "wann", "wo", "warum"),
}
# These also open a mere condition: "Where a risk is found, is it reported?"
_CONDITIONS = {"when", "where", "kad"}
_LEAD_INS = {
    *("and", "also", "so", "then", "please", "briefly", "in", "to", "for", "on", "by", "at", "of", "with", "from"),
    *("under", "through", "since", "un", "ludzu", "isi", "ar", "par", "no", "uz", "pec", "lidz", "kops", "pret"),
}
_POLITE = re.compile(r"\b(can|could|would|will) you (?=(please )?(describe|explain|list|outline|summari))")
_CLAUSE_END = re.compile(r"[,;:?!)\]]|\.(?=\s)|\s[-–—]\s")
_SUBJECTS = "the|there|a|an|any|all|its?|you|your|we|our|they|their|this|these"
_INVERSION = re.compile(rf"\b({_AUXILIARIES.replace(' ', '|')}) ({_SUBJECTS})\b")

KIND_NAMES: dict[str, Kind] = {
    **dict.fromkeys(("yesno", "yesorno", "yn", "closed", "binary", "boolean", "bool", "jane", "slegts"), "yes/no"),
    **dict.fromkeys(("open", "wh", "openended", "text", "freetext", "atverts"), "open"),
}


def detect_kind(question: str) -> Kind:
    """The first clause that opens like a question decides, so "In the past year, has ..." is yes/no."""
    text = fold(question).replace("’", "'")
    openings = [words for clause in _CLAUSE_END.split(_POLITE.sub("", text)) if (words := _opening(clause))]
    for position, words in enumerate(openings):
        if words[0] in _CLOSED:
            return "yes/no"
        later = [each[0] for each in openings[position + 1 :]]
        # In Latvian a question word may open a side clause: "Ņemot vērā, ka ..., vai ...?"
        aside = (position > 0 and "vai" in later) or (later and _is_condition(words))
        if words[0] in _OPEN and not aside:
            return "open"
    return _without_opening(text)


def _opening(clause: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", clause)
    while words and words[0] in _LEAD_INS:
        del words[0]
    return [words[0].removesuffix("'s"), *words[1:]] if words else []


def _is_condition(words: list[str]) -> bool:
    return words[0] in _CONDITIONS and len(words) > 1 and words[1] not in _CLOSED


def _without_opening(text: str) -> Kind:
    """An opening with no comma after it, a statement to tick off, or a mere topic."""
    inversion = _INVERSION.search(text) or re.search(r"\b(whether|vai)\b", text)
    before = set(re.findall(r"\w+", text[: inversion.start()] if inversion else text))
    if before & (_OPEN - {"ka", "kas", "list", "provide", "give"}):
        return "open"
    return "yes/no" if inversion or before & {*_AUXILIARIES.split(), "ir"} else "open"
