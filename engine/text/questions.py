"""Two things that are told from wording alone, because no model can be asked about them."""

import re

from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.wording import listed, pattern

_CLAUSE_END = re.compile(r"[,;:?!)\]]|\.(?=\s)|\s[-–—]\s")


def is_closed(question: str) -> bool:
    """Whether a yes or a no can answer it. So is a statement, which a questionnaire ticks off.

    A saved answer file names a question's kind only where this gets it wrong. A change here would change their scores.
    """
    language = detect_language(question)
    return _is_closed(_asking_part(question, language), language)


def addresses_the_model(text: str) -> bool:
    """Whether a document's sentence tries to give orders to whatever reads it."""
    return bool(pattern("questions.planted").search(fold(text)))


def _asking_part(question: str, language: str) -> str:
    sentences = split_sentences(re.sub(r"\?(?=[A-Z])", "? ", question))
    asking = next((sentence for sentence in sentences if sentence.endswith("?")), question)
    return pattern("questions.requests", language).sub("", fold(asking).replace("’", "'")).strip(" ,")


def _is_closed(text: str, language: str) -> bool:
    """The first clause that opens like a question decides, so "In the past year, has ..." is closed."""

    def group(name: str) -> frozenset[str]:
        return listed(f"questions.{name}", language)

    openings = [opening for clause in _CLAUSE_END.split(text) if (opening := _opening(clause, group("lead_ins")))]
    for position, (first, *rest) in enumerate(openings):
        if first in group("closed"):
            return True
        later = {each[0] for each in openings[position + 1 :]}
        is_condition = first in group("conditions") and rest and rest[0] not in group("closed")
        is_aside = (position and later & group("resuming")) or (later and is_condition)
        if first in group("open") | group("open_at_start") and not is_aside:
            return False
    # An opening with no comma after it, a statement to tick off, or a mere topic.
    inversion = pattern("questions.inversions", language).search(text)
    before = set(re.findall(r"\w+", text[: inversion.start()] if inversion else text))
    return not before & group("open") and bool(inversion or before & group("statement_verbs"))


def _opening(clause: str, lead_ins: frozenset[str]) -> list[str]:
    found = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", clause)
    while found and found[0] in lead_ins:
        del found[0]
    return [found[0].removesuffix("'s"), *found[1:]] if found else []
