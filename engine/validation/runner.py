"""Answers and scores cases, touching no workbook.

Each answer is stored as soon as it is made, under everything that it depends on. That one store is how a
killed run resumes and how an unchanged one costs nothing.
"""

import contextlib
import dataclasses
import heapq
import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.store import key_of
from citewell.engine.evidence.types import Turn
from citewell.engine.judging import Scorer
from citewell.engine.library.api import Library
from citewell.engine.validation.chatbots import Chatbot, OwnChatbot, Question, Searcher, SessionTurn
from citewell.engine.validation.grading import grade, grade_retrieval
from citewell.engine.validation.sources import chatbots_for
from citewell.engine.validation.types import Output, RowResult, TestCase
from citewell.resources.messages import later, tr

Batch = list[tuple[int, TestCase, Output]]
ChatbotFor = Callable[[TestCase], Chatbot]
_ANSWERS = "validation-answers-2"
_SCORED_AT_ONCE = 32
_MOST_FAILURES_AT_FIRST = 8
_VALIDATING = later("Validating")


class NeverAnswered(InputError):
    """No request to the chatbot succeeded."""


def run_cases(
    cases: Sequence[TestCase],
    library: Library,
    scorer: Scorer,
    *,
    fresh: bool = False,
    since: float | None = None,
    job: Job | None = None,
    must_answer: bool = False,
) -> list[RowResult]:
    """Answers with `library.settings`, which may differ from the scorer's.

    With `fresh`, only answers made after the time `since` (by default, now) are reused.
    With `must_answer`, the run stops if no question gets an answer.
    """
    job, scoring = job or Job(), scorer.settings
    judge = scoring.model if scoring.judge_model == "same" else scoring.judge_model
    oldest = (time.time() if since is None else since) if fresh else -math.inf
    chatbots = chatbots_for(library, lambda each: OwnChatbot(each, fresh))
    batches = answer_cases(cases, chatbots, job, oldest=oldest)
    if must_answer:
        batches = while_answering(batches)
    if judge != library.settings.model:
        # Taking turns would load two language models again and again.
        return score_outputs(_collected(batches, len(cases), job), scorer, job)
    return score_batches(batches, len(cases), scorer, job)


def retrieve_cases(cases: Sequence[TestCase], library: Library, job: Job | None = None) -> list[RowResult]:
    """Scores the search alone. Having no answers of its own, a follow-up is given the true ones as its history."""
    job, rows = job or Job(), {}
    for batch in answer_cases(cases, chatbots_for(library, Searcher), job, true_history=True):
        for index, case, output in batch:
            rows[index] = grade_retrieval(case, output)
            job.report(tr("Searching"), len(rows), len(cases), rows[index])
    return [rows[index] for index in range(len(cases))]


def score_outputs(answered: Sequence[tuple[TestCase, Output]], scorer: Scorer, job: Job) -> list[RowResult]:
    numbered = [(index, case, output) for index, (case, output) in enumerate(answered)]
    batches = (numbered[start : start + _SCORED_AT_ONCE] for start in range(0, len(numbered), _SCORED_AT_ONCE))
    return score_batches(batches, len(numbered), scorer, job, later("Scoring"))


def score_batches(
    batches: Iterator[Batch], total: int, scorer: Scorer, job: Job, stage: str = _VALIDATING
) -> list[RowResult]:
    rows = {}
    job.report(tr(stage), 0, total)
    for batch in batches:
        graded = grade([(case, output) for _, case, output in batch], scorer, job.quiet())
        for (index, _, _), row in zip(batch, graded, strict=True):
            rows[index] = row
            job.report(tr(stage), len(rows), total, row)
    return [rows[index] for index in range(total)]


def answer_cases(
    cases: Sequence[TestCase],
    chatbot_for: ChatbotFor,
    job: Job,
    *,
    oldest: float = -math.inf,
    true_history: bool = False,
    by_row: bool = False,
) -> Iterator[Batch]:
    """Asks in waves: independent rows together, and a follow-up once the chatbot has answered the row above.

    With `by_row`, rows that ask the same do not share an answer, and so neither the conversation that it opened.
    """
    # A person's verdict is on an earlier answer.
    cases = [dataclasses.replace(case, human_is_correct=None) for case in cases]
    follows = [
        index > 0 and case.is_followup and _is_of_one_conversation(cases[index - 1], case)
        for index, case in enumerate(cases)
    ] + [False]
    ready = [index for index in range(len(cases)) if not follows[index]]
    histories: dict[int, tuple[Turn, ...]] = {}
    saved, made_now = (Checkpoints(_ANSWERS, Output, since=since) for since in (oldest, time.time()))

    def inputs(chatbot: Chatbot, index: int, question: Question) -> tuple[object, ...]:
        return chatbot.key, question, index if by_row else cases[index].repeat

    while ready:
        done: Batch = []
        asking: dict[int, Question] = {}
        chatbot: Chatbot | None = None
        while ready and len(done) < _SCORED_AT_ONCE and (chatbot is None or len(asking) < chatbot.batch):
            index = ready[0]
            case, own = _prepared(cases[index], chatbot_for, is_context=follows[index + 1])
            question: Question = (case.question, histories.get(index, ()))
            if own is None:
                done.append((index, case, Output(case.decoy)))
            elif own.key and (kept := saved.get(*inputs(own, index, question))):
                done.append(
                    (index, case, dataclasses.replace(kept, reused=not made_now.get(*inputs(own, index, question))))
                )
            elif chatbot in (None, own):
                chatbot, asking[index] = own, question
            else:
                break
            heapq.heappop(ready)
        if chatbot is not None:
            outputs = chatbot.answer(list(asking.values()), job.quiet())
            for (index, question), output in zip(asking.items(), outputs, strict=True):
                if chatbot.key and not output.error:
                    saved.put(output, *inputs(chatbot, index, question))
                done.append((index, cases[index], output))
        for index, case, output in done:
            history = histories.pop(index, ())
            if follows[index + 1]:
                histories[index + 1] = history + _turn(case, output, true_history)
                heapq.heappush(ready, index + 1)
        yield sorted(done, key=lambda entry: entry[0])


@contextlib.contextmanager
def attempt(book: Path, *what: object) -> Iterator[float]:
    """Gives the time at which this job first started, which is earlier than now if it was interrupted."""
    attempts, key = Checkpoints("validation-attempts-2", dict[str, float], book.resolve()), key_of(*what)
    since = (attempts.get() or {}).get(key) or time.time()
    attempts.put({key: since})
    yield since
    attempts.forget()


def repeated(cases: Sequence[TestCase], times: int) -> list[TestCase]:
    """Every conversation again from its start, `times` in all."""
    if times == 1:
        return list(cases)
    return [dataclasses.replace(case, repeat=repeat) for repeat in range(1, times + 1) for case in cases]


def while_answering(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Raises `NeverAnswered` if the first requests all fail, since the rows would then only measure the failure."""
    errors: list[str] = []
    has_answered = False
    for batch in batches:
        asked = [output for _, case, output in batch if not (case.decoy or case.problem)]
        errors += [output.error for output in asked if output.error]
        has_answered |= any(not output.error for output in asked)
        if not has_answered and len(errors) >= _MOST_FAILURES_AT_FIRST:
            break
        yield batch
    if errors and not has_answered:
        text = tr("The chatbot answered none of the {count} questions put to it, so the run was stopped: {error}")
        raise NeverAnswered(text.format(count=len(errors), error=errors[0]))


def _is_of_one_conversation(before: TestCase, case: TestCase) -> bool:
    return case.group in ("", before.group) and case.repeat == before.repeat


def _prepared(case: TestCase, chatbot_for: ChatbotFor, is_context: bool) -> tuple[TestCase, Chatbot | None]:
    """A bad row is still asked when the next row follows it up."""
    if case.decoy or not case.question or (case.problem and not is_context):
        return case, None
    try:
        return case, chatbot_for(case)
    except InputError as error:
        return dataclasses.replace(case, problem=str(error)), None


def _turn(case: TestCase, output: Output, true_history: bool) -> tuple[Turn, ...]:
    if case.decoy or not case.question:
        return ()
    if true_history:
        return (Turn(case.question, case.answers[0] if case.answers else ""),)
    if output.conversation is not None:
        return (SessionTurn(case.question, output.answer, conversation=output.conversation),)
    return (Turn(case.question, "" if output.answered is False else output.answer),)


def _collected(batches: Iterator[Batch], total: int, job: Job) -> list[tuple[TestCase, Output]]:
    found: dict[int, tuple[TestCase, Output]] = {}
    for batch in batches:
        found |= {index: (case, output) for index, case, output in batch}
        job.report(tr("Answering"), len(found), total)
    return [found[index] for index in range(total)]
