"""Picks an answer out of a sentence, for languages that the model writes badly."""

import re
from collections.abc import Sequence

from citewell.engine.answering.questions import Expectation
from citewell.engine.language import content_stems, detect_language, fold, stem, words
from citewell.engine.library.ranking import relevance
from citewell.models.interface import Reranker

# A comma inside a number, or a dash inside a range, ends no clause.
_CLAUSE_END = re.compile(r"[,;:](?=\s)|\s[—–-]\s|[()]")
_NUMBER_WORD = re.compile(
    r"(?:vien|div|tris|trij|cetr|piec|ses|septin|aston|devin)(?:[aiu]|as|[ao]s|[ai]e?m|padsmit|desmit|simt)?|desmit\w*|simt\w*"
    r"|tukstos\w+|miljon\w+|miljard\w+|pus[ei]|tresdal\w+|ceturtdal\w+"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|hundred|thousand|million|half"
)
_SHORTEST_CLAUSE = 2
_LONGEST_SPAN = 12


def has_kind(text: str, expected: Expectation) -> bool:
    """Whether the text holds the kind of thing that was asked for."""
    if expected in ("number", "date"):
        return any(word[0].isdigit() or _NUMBER_WORD.fullmatch(word) for word in words(text))
    return expected != "name" or bool(re.search(r"\W[A-ZĀ-Ž][^\W\dA-Z]", text))


def best_span(question: str, sentence: str, expected: Expectation, reranker: Reranker | None) -> str:
    """The part of the sentence that says something new of the right kind, and whose loss the reranker feels most."""
    if expected == "yes_no":
        return sentence
    language = detect_language(sentence)
    asked = set(content_stems(question, language))
    news = {part: _unasked(part, asked, language) for part in _parts(sentence, asked, language)}
    parts = [part for part, new in news.items() if content_stems(new, language)]
    parts = [part for part in parts if has_kind(news[part], expected)] or parts
    if len(parts) < 2:
        return parts[0] if parts else sentence
    scores = [len(asked.intersection(content_stems(part, language))) * 0.5 for part in parts]
    if reranker and reranker.multilingual:
        without = relevance(
            reranker, question, [sentence.replace(part, _only_asked(part, asked, language)) for part in parts]
        )
        scores = [score - logit for score, logit in zip(scores, without, strict=True)]
    return parts[scores.index(max(scores))]


def _parts(sentence: str, asked: set[str], language: str) -> list[str]:
    parts = []
    for clause in _CLAUSE_END.split(sentence):
        pieces = clause.strip(" .").split(" ")
        # The question's own words at either end add nothing, though a unit beside a number does.
        while len(pieces) > _SHORTEST_CLAUSE and _is_asked(pieces[0], asked, language):
            pieces.pop(0)
        while len(pieces) > _LONGEST_SPAN and _is_asked(pieces[-1], asked, language):
            pieces.pop()
        parts.append(" ".join(pieces))
    return [part for part in parts if part]


def _is_asked(piece: str, asked: set[str], language: str) -> bool:
    return any(stem(word, language) in asked for word in words(fold(piece)))


def _pieces(part: str, asked: set[str], language: str, wanted: bool) -> Sequence[str]:
    return [piece for piece in part.split() if _is_asked(piece, asked, language) == wanted]


def _unasked(part: str, asked: set[str], language: str) -> str:
    return " " + " ".join(_pieces(part, asked, language, False))


def _only_asked(part: str, asked: set[str], language: str) -> str:
    return " ".join(_pieces(part, asked, language, True))
