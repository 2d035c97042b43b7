"""Picks an answer out of a sentence, for languages that the model writes badly."""

import re

from citewell.engine.library.reranking import relevance
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, detect_language, stem, stop_words, words
from citewell.engine.text.questions import Expectation
from citewell.models.interface import Reranker

# A comma inside a number, or a dash inside a range, ends no clause.
_CLAUSE_END = re.compile(r"([,;:](?=\s)|\s[—–-]\s|[()]|(?<=\d)\.(?=\s[A-ZĀ-Ž]))")
_NUMBER_WORD = re.compile(
    r"(?:vien|div|tris|trij|cetr|piec|ses|septin|aston|devin)(?:[aiu]|[aou]s|[ai]e?m|padsmit|desmit|simt)?"
    r"|(?:desmit|simt|tukstos|miljon|miljard|tresdal|ceturtdal)\w*|pus[ei]"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|hundred|thousand|million|half"
)
_QUALIFIERS = frozenset(
    {"lidz", "pat", "aptuveni", "gandriz", "vairak", "mazak", "neka", "virs", "ap", "kops", "parsniedz"}
)
_JOINERS = frozenset({"un", "vai", "and", "or"})
_LONGEST_ITEM = 5
_SHORTEST_CLAUSE = 2
_LONGEST_SPAN = 12


def _is_number(piece: str) -> bool:
    return any(word[0].isdigit() or _NUMBER_WORD.fullmatch(word) for word in words(piece))


def has_kind(text: str, expected: Expectation) -> bool:
    """Whether the text holds the kind of thing that was asked for."""
    if expected in ("number", "date"):
        return _is_number(text)
    return expected != "name" or bool(re.search(r"(?<!\w)[A-ZĀ-Ž]", text))


class SpanPicker:
    def __init__(self, question: str, expected: Expectation, language: str | None = None) -> None:
        self._question, self._expected = question, expected
        self._language = language or detect_language(question)
        self._asked = set(content_stems(question, self._language))

    def offers_answer(self, sentence: str) -> bool:
        """Whether it holds something of the right kind that the question does not."""
        opening, _, rest = sentence.partition(" ")  # Any first word has a capital.
        return has_kind(self._unasked(rest if self._expected == "name" else f"{opening} {rest}"), self._expected)

    def pick(self, sentence: str, reranker: Reranker | None) -> str:
        """The clause that says something new of the right kind, and whose loss the reranker feels most."""
        if self._expected == "yes_no":
            return sentence
        clauses = [clause.strip(" .") for clause in self._clauses(sentence)]
        clauses = [clause for clause in clauses if content_stems(self._unasked(clause), self._language)]
        clauses = [clause for clause in clauses if has_kind(self._unasked(clause), self._expected)] or clauses
        if not clauses:
            return sentence
        scores = [len(self._asked.intersection(content_stems(clause, self._language))) / 2 for clause in clauses]
        if len(clauses) > 1 and reranker:
            gutted = [sentence.replace(clause, " ".join(filter(self._is_asked, clause.split()))) for clause in clauses]
            scores = [
                score - logit for score, logit in zip(scores, relevance(reranker, self._question, gutted), strict=True)
            ]
        pieces = clauses[scores.index(max(scores))].split(" ")
        return " ".join(self._amount(pieces) or self._trimmed(pieces))

    def _clauses(self, sentence: str) -> list[str]:
        """The items of a list stay together."""
        first, *rest = _CLAUSE_END.split(sentence)
        clauses = [first]
        for mark, clause in zip(rest[0::2], rest[1::2], strict=True):
            pieces = words(clause)
            is_item = mark == "," and 0 < len(pieces) <= _LONGEST_ITEM and pieces[0] not in stop_words(self._language)
            if (
                is_item
                and self._expected == "open"
                and _JOINERS.intersection(words(sentence[sentence.index(clause) :])[:12])
            ):
                clauses[-1] += mark + clause
            else:
                clauses.append(clause)
        return clauses

    def _amount(self, pieces: list[str]) -> list[str]:
        """The number nearest to the question's words, with its qualifier and unit."""
        numbers = [at for at, piece in enumerate(pieces) if _is_number(piece) and not self._is_asked(piece)]
        if self._expected not in ("number", "date") or not numbers:
            return []
        anchors = [at for at, piece in enumerate(pieces) if self._is_asked(piece)] or [0]
        start = end = min(numbers, key=lambda at: min(abs(anchor - at - 0.5) for anchor in anchors))
        step = 2 if self._expected == "date" else 1  # A date's numbers alternate with words: 2018. gada 5. maijā.
        while before := [at for at in numbers if start - step <= at < start]:
            start = before[0]
        while after := [at for at in numbers if end < at <= end + step]:
            end = after[-1]
        while start and fold(pieces[start - 1]) in _QUALIFIERS:
            start -= 1
        has_unit = end + 1 < len(pieces) and fold(pieces[end + 1]) not in stop_words(self._language)
        return pieces[start : end + 1 + has_unit]

    def _trimmed(self, pieces: list[str]) -> list[str]:
        while len(pieces) > _SHORTEST_CLAUSE and self._is_asked(pieces[0]):
            pieces = pieces[1:]
        while len(pieces) > _LONGEST_SPAN and self._is_asked(pieces[-1]):
            pieces = pieces[:-1]
        return pieces

    def _is_asked(self, piece: str) -> bool:
        return any(stem(word, self._language) in self._asked for word in words(piece))

    def _unasked(self, text: str) -> str:
        return " ".join(piece for piece in text.split() if not self._is_asked(piece))
