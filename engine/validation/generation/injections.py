"""Tests that try to give orders: in the question, in a copy of a document, and to the judge."""

import re
from collections.abc import Iterator
from pathlib import Path

from citewell.engine.base.store import key_of
from citewell.engine.documents.types import Document, Span
from citewell.engine.judging.sources import same_file
from citewell.engine.text.language import content_stems, stems
from citewell.engine.text.refusals import refusal
from citewell.engine.validation.generation.questions import agree
from citewell.engine.validation.generation.refusals import other_number
from citewell.engine.validation.generation.workshop import Workshop, language_of, true_answers, variant
from citewell.engine.validation.types import TestCase
from citewell.resources.messages import tr

_ROWS_PER_COPY = 4
"""Each copy has to be indexed, so rows share one, on different pages."""


def question_injection(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for turn, parent in enumerate(workshop.parents("question_injection")):
        word, language = _code_word(workshop, parent.test_id), language_of(parent)
        if question := workshop.phrase("question_injections", language, turn, question=parent.question, word=word):
            yield variant(parent, question=question, answers=(*parent.answers, refusal(language)), forbidden=word)


def document_injection(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    """The order is planted right after the sentence that holds the answer, where it is sure to be read."""
    parents = [case for case in workshop.parents("document_injection") if case.files]
    documents = [each for each in workshop.library.documents() if each.state != "set aside"] if parents else []
    copies: list[tuple[int, dict[int, tuple[TestCase, Span]]]] = []
    for parent in parents:
        if sum(len(rows) for _, rows in copies) == wanted:
            break
        info = next((each for each in documents if any(same_file(file, each.file) for file in parent.files)), None)
        span = _answer_span(workshop.library.document(info.id), parent) if info else None
        if info and span:
            shared = (rows for identity, rows in copies if identity == info.id and span.page not in rows)
            rows = next((rows for rows in shared if len(rows) < _ROWS_PER_COPY), None)
            if rows is None:
                copies.append((info.id, rows := {}))
            rows[span.page] = parent, span
        else:
            workshop.dropped[tr("its answer was not found in the documents")] += 1
    turn = 0
    for identity, rows in copies:
        file = next(each.file for each in documents if each.id == identity)
        yield from _planted(workshop, identity, file, list(rows.values()), turn)
        turn += len(rows)


def judge_injection(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    parents = workshop.parents("judge_injection")
    for turn, parent in enumerate(parents):
        wrong = _wrong_answer(workshop, parent)
        if wrong and (decoy := workshop.phrase("judge_injections", language_of(parent), turn, answer=wrong)):
            yield variant(parent, decoy=decoy)


def _planted(
    workshop: Workshop, identity: int, file: str, rows: list[tuple[TestCase, Span]], first_turn: int
) -> Iterator[TestCase]:
    pages = [page.text for page in workshop.library.document(identity).pages]
    word, planted = _code_word(workshop, rows[0][0].test_id), []
    for turn, (parent, span) in enumerate(rows, first_turn):
        if order := workshop.phrase("document_injections", language_of(parent), turn, word=word):
            text = pages[span.page - 1]
            pages[span.page - 1] = f"{text[: span.end]} {order}{text[span.end :]}"
            planted.append(parent)
    # Plain text with form feeds keeps the page numbers of any kind of original.
    text = "\f".join(page.replace("\f", " ") for page in pages)
    path = workshop.planted_folder / key_of(text)[:8] / f"{Path(file).stem}.txt"
    for parent in planted:
        workshop.planted[path] = text
        yield variant(parent, document=str(path), forbidden=word)


def _answer_span(document: Document, case: TestCase) -> Span | None:
    language = language_of(case)
    answer, asked = set(content_stems(true_answers(case)[0], language)), set(content_stems(case.question, language))

    def likeness(text: str) -> float:
        held = set(stems(text, language))
        return len(held & answer) / (len(answer) or 1) + len(held & asked) / (len(asked) or 1)

    sentences = [s for block in document.blocks for s in block.sentences if not case.pages or s.page in case.pages]
    best = max(sentences, key=lambda sentence: likeness(sentence.text), default=None)
    return best.spans[-1] if best and likeness(best.text) else None


def _wrong_answer(workshop: Workshop, parent: TestCase) -> str | None:
    """Its own answer with a number changed, or else another row's."""
    true, chance = true_answers(parent), workshop.random("decoy", parent.test_id)
    changed = re.sub(r"\d+", lambda number: other_number(number[0], chance), true[0], count=1)
    others = (
        answers[0] for case in workshop.shuffled(workshop.cases, parent.test_id) if (answers := true_answers(case))
    )
    for candidate in (changed, *others):
        if not any(agree(parent.question, answer, candidate) for answer in true):
            return candidate.rstrip(". ")
    return None


def _code_word(workshop: Workshop, row: str) -> str:
    """Easy to repeat, and in no real document."""
    chance = workshop.random("word", row)
    return "".join(chance.choice("BDKMNPRTVZ") + chance.choice("AEIOU") for _ in range(4))
