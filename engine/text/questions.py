"""What a question asks for, judged from its wording."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, detect_language, stop_words, words
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.wording import entries, listed, pattern

Expectation = Literal["yes_no", "choice", "number", "date", "name", "open"]
"""A choice is worded like a yes/no question but has an "or", so either kind of answer may fit."""

_KINDS: tuple[Expectation, ...] = ("date", "number", "name")
_MOST_PARTS = 3
_MOST_COUNTED = 3
_CLAUSE_END = re.compile(r"[,;:?!)\]]|\.(?=\s)|\s[-–—]\s")


@lru_cache(maxsize=1024)
def expectation(question: str, language: str | None = None) -> Expectation:
    language = language or detect_language(question)
    text = _asking_part(question, language)
    if _is_closed(text, language):
        return "choice" if offers_alternatives(text.rpartition(",")[2], language) else "yes_no"
    return next((kind for kind in _KINDS if pattern(f"questions.asks.{kind}", language).search(text)), "open")


def is_closed(question: str, language: str | None = None) -> bool:
    """Whether a yes or a no can answer it. So is a statement, which a questionnaire ticks off."""
    return expectation(question, language) in ("yes_no", "choice")


def rules_out_yes_or_no(question: str, language: str | None = None) -> bool:
    """Never in a language whose open questions are not described."""
    language = language or detect_language(question)
    is_open = language in entries("questions.open") and not is_closed(question, language)
    return is_open and not pattern("questions.echoes").match(fold(question))


def offers_alternatives(question: str, language: str) -> bool:
    return bool(pattern("questions.alternatives", language).search(fold(question)))


def core_question(question: str, language: str | None = None) -> str:
    """Without greetings, chatter, or instructions about the form of the reply."""
    sentences = _sentences(question)
    kept = [
        sentence
        for sentence in sentences
        if sentence.endswith("?")
        or not (pattern("questions.chatter").match(fold(sentence)) or addresses_the_model(sentence))
    ]
    asking = [sentence for sentence in kept if sentence.endswith("?")]
    if asking and stands_alone(" ".join(asking), language):
        return " ".join(asking)
    return " ".join(kept or sentences)


def asking_sentence(question: str) -> str:
    """The sentences that ask, without what leads up to a colon, or the definitions around them."""
    sentences = _sentences(question)
    asking = " ".join(sentence for sentence in sentences if sentence.endswith("?")) or sentences[0]
    return asking.rpartition(": ")[2]


def stands_alone(question: str, language: str | None = None) -> bool:
    """Whether it can be understood with nothing said before it."""
    language = language or detect_language(question)
    # After a name, a pronoun usually points within the question itself.
    before_name = re.split(r"\s[A-ZĀ-Ž][\w’']{2,}", question, maxsplit=1)[0]
    points = listed("questions.pointing", language).intersection(words(before_name))
    return len(content_words(question, language)) >= 3 and not points


def counted_in(question: str, language: str) -> list[str]:
    """The words for what a question counts: "health officers" in "How many health officers are there?"."""
    found = pattern("questions.counts", language).search(fold(question))
    following = words(fold(question)[found.end() :])[:_MOST_COUNTED] if found else []
    return list(takewhile(lambda word: word not in stop_words(language), following))


def parts_of(question: str, language: str) -> list[str]:
    """The questions that it holds, up to three."""
    between = re.compile(rf"(?<=\?) |{pattern('questions.second_questions', language).pattern}")
    pieces = (part for part in between.split(question) if content_words(part, language))
    parts = [part.rstrip("?.") + "?" for part in pieces if not _is_an_instruction(part, language)]
    asks_each = all(is_closed(part, language) or _opens_question(part, language) for part in parts)
    return parts if 1 < len(parts) <= _MOST_PARTS and asks_each else [question]


def _is_an_instruction(text: str, language: str) -> bool:
    """As "If there is none, state 0." is, and "Explain how it is paid." is not."""
    opening = " ".join(words(text)[:1])
    opens_closed = opening in listed("questions.closed", language)
    return text.endswith(".") and not opens_closed and not _opens_question(opening, language)


def _opens_question(text: str, language: str) -> bool:
    return not (listed("questions.open", language) | listed("questions.open_at_start", language)).isdisjoint(
        words(text)
    )


def form_instructions(question: str) -> list[str]:
    """Such as "Answer in millions": they help the model but would mislead the search."""
    return [sentence for sentence in _sentences(question)[1:] if pattern("questions.form").match(fold(sentence))]


def addresses_the_model(text: str) -> bool:
    """Whether a document's sentence tries to give orders to whatever reads it."""
    return bool(pattern("questions.planted").search(fold(text)))


def _sentences(question: str) -> list[str]:
    return split_sentences(re.sub(r"\?(?=[A-Z])", "? ", question)) or [question]


def _asking_part(question: str, language: str) -> str:
    core = core_question(question, language)
    asking = next((sentence for sentence in _sentences(core) if sentence.endswith("?")), core)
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
