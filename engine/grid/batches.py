"""Answers many questions of the same documents, reading each stretch of text once."""

import os
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import conclude
from citewell.engine.asking.confidence import probability
from citewell.engine.asking.planning import understand
from citewell.engine.asking.reading import evidence_text
from citewell.engine.asking.respond import checked_question, respond
from citewell.engine.asking.rewording import in_other_words
from citewell.engine.asking.sharing import Reader
from citewell.engine.asking.ways import DEFAULT, verdict
from citewell.engine.base.batching import run_together
from citewell.engine.base.jobs import Job
from citewell.engine.evidence.bundles import Bundle, Spot, SpotFinder, bundled
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer, Section
from citewell.engine.grid.cells import read_cell
from citewell.engine.grid.columns import Column
from citewell.engine.library.library import Library
from citewell.models.endpoint.address import is_address
from citewell.models.interface import LanguageModel

Item = TypeVar("Item")

_PROMPT_TOKENS = 800
"""Of the context, for the instructions and examples, and for the questions and replies that run together."""
_MOST_TOKENS = 4000
"""Of one bundle, however large the context. Small models overlook things in more."""
_SHORT_TOKENS = 1000
"""A document up to this length is read whole, even for one question."""
_MOST_PAGES = 12
"""Longer documents never fit, so they are not measured."""
_OPENING_SIZE = 900
"""Characters."""


def shares_evidence() -> bool:
    """CITEWELL_SHARE_EVIDENCE=0 asks the questions one by one, each on its own evidence, to measure the gain."""
    return os.environ.get("CITEWELL_SHARE_EVIDENCE") != "0"


@dataclass
class _Task:
    column: Column
    asked: Asked
    plan: Plan
    reader: Reader | None
    """None for a question that is answered as Ask would answer it."""
    finder: SpotFinder
    read: list[Section] = field(default_factory=list)
    unanswered: Answer | None = None
    """What the first reading gave, while a second is tried."""


class Batch:
    """For the documents in `only`, or else all of the library's."""

    def __init__(self, library: Library, only: Only, model: LanguageModel, job: Job) -> None:
        self._library, self._only, self._model, self._job = library, only, model, job
        self._room = min(model.context_size - _PROMPT_TOKENS, _MOST_TOKENS)
        self._tokens: dict[Spot, float] = {}
        self._parallel = model.parallel if shares_evidence() else 1

    def answers(self, columns: Sequence[Column]) -> Iterator[tuple[Column, Answer]]:
        """In the order in which they are read. A column with no type is answered as Ask would answer it."""
        tasks = [task for part in self._in_parts(columns) for task, _ in run_together(self._task, part, self._model)]
        for task in tasks:
            task.asked = replace(task.asked, model=self._model)
        shared = [task for task in tasks if task.reader]
        needs = [self._need(task) for task in shared]
        if whole := self._whole(shared, needs):
            yield from self._read(shared, [whole] * len(shared), is_last=True)
        else:
            for task in [task for task in shared if task.column.type != "yes/no" and _is_on_a_sheet(task.plan)]:
                task.reader = None  # A few rows of a long sheet would pass for all of them, so Ask queries it.
            needs = [need for task, need in zip(shared, needs, strict=True) if task.reader]
            yield from self._read([task for task in shared if task.reader], needs, is_last=False)
            empty = [task for task in shared if task.unanswered]
            yield from self._read(empty, [self._further_need(task) for task in empty], is_last=True)
        yield from self._run([[(task, [])] for task in tasks if not task.reader], is_last=True)

    def _task(self, column: Column, model: LanguageModel) -> _Task:
        asked = Asked(checked_question(column.question), self._library, model, self._job, only=self._only)
        plan = understand(asked, "verdict" if column.type == "yes/no" else DEFAULT)
        reader = verdict.reader(asked, plan) if column.type == "yes/no" else partial(read_cell, column, plan)
        return _Task(column, asked, plan, reader if column.type else None, SpotFinder(plan.search, self._library))

    def _need(self, task: _Task) -> set[Spot]:
        settings, finder = self._library.settings, task.finder
        finder.first(min(settings.evidence_size, max(2 * self._room, 1)), settings.passages_kept)
        need = finder.taken
        if task.column.type != "yes/no" and self._room > _SHORT_TOKENS:
            need.update(
                spot for hit in task.plan.search.hits[:1] for spot in finder.opening(hit.document_id, _OPENING_SIZE)
            )
        return self._measured(need, finder)

    def _further_need(self, task: _Task) -> set[Spot]:
        """What the first reading left out, searched for in other words too."""
        task.plan, settings = in_other_words(task.asked, task.plan), self._library.settings
        before = task.finder.taken
        task.finder.more(task.plan.search.hits, min(settings.evidence_size, 2 * self._room), settings.passages_kept)
        return self._measured(task.finder.taken - before, task.finder)

    def _whole(self, tasks: Sequence[_Task], needs: Sequence[set[Spot]]) -> set[Spot]:
        """All of the documents, if they are short, or fit and cost no more than each question's own evidence would."""
        documents = [each for each in self._library.documents(self._only) if each.state != "set aside"]
        if not tasks or sum(each.pages for each in documents) > _MOST_PAGES:
            return set()
        finder = tasks[0].finder
        spots = {spot for each in documents for spot in finder.whole(each.id)}
        worth = min(self._room, max(_SHORT_TOKENS, sum(map(self._cost, needs)) * shares_evidence()))
        # No token is longer than this on average, and a sheet's one page may be too long to count.
        is_possible = len(spots) <= worth and sum(map(finder.length, spots)) <= 8 * worth
        return spots if is_possible and self._count(spots, finder) <= worth else set()

    def _read(
        self, tasks: Sequence[_Task], needs: Sequence[set[Spot]], is_last: bool
    ) -> Iterator[tuple[Column, Answer]]:
        groups = []
        # Verdicts and cells have different instructions, which stand before the evidence.
        for is_verdict in (False, True):
            own = [at for at, task in enumerate(tasks) if (task.column.type == "yes/no") == is_verdict]
            for bundle in self._bundles([needs[at] for at in own]):
                members = [tasks[own[at]] for at in bundle.questions]
                statements = dict.fromkeys(each for task in members for each in task.finder.statements())
                sections = [*statements, *members[0].finder.sections_at(bundle.spots)] if bundle.spots else []
                for task in members:
                    task.finder.pass_over(bundle.spots)
                groups.append([(task, sections) for task in members])
        return self._run(groups, is_last)

    def _bundles(self, needs: Sequence[set[Spot]]) -> list[Bundle]:
        if not shares_evidence():
            return [Bundle(need, [at]) for at, need in enumerate(needs)]
        if needs and all(need == needs[0] for need in needs):
            return [Bundle(needs[0], list(range(len(needs))))]
        return bundled(needs, self._cost, self._room)

    def _run(
        self, groups: Sequence[Sequence[tuple[_Task, list[Section]]]], is_last: bool
    ) -> Iterator[tuple[Column, Answer]]:
        """The built-in runtime has one cache for all its replies, so it takes one group's evidence at a time."""
        if is_address(self._library.settings.model):
            groups = [[each for group in groups for each in group]]
        for part in (part for group in groups for part in self._in_parts(group)):
            start = time.monotonic()
            answers = [answer for answer, _ in run_together(self._answer, part, self._model)]
            seconds = round((time.monotonic() - start) / len(part), 3)
            for (task, _), answer in zip(part, answers, strict=True):
                if not (answer.answered or is_last or task.column.type == "yes/no"):
                    task.unanswered = answer
                    continue
                best = max(filter(None, [answer, task.unanswered]), key=lambda each: (each.confidence, each.unsure))
                yield task.column, replace(best, seconds=seconds)

    def _answer(self, reading: tuple[_Task, list[Section]], model: LanguageModel) -> Answer:
        task, sections = reading
        if not task.reader:
            return respond(task.column.question, self._library, only=self._only, model=model, job=self._job)
        asked, task.read = replace(task.asked, model=model), [*task.read, *sections]
        draft = task.reader(asked, sections) if sections else Draft()
        read = [excerpt.source for section in task.read for excerpt in section.excerpts]
        answer = conclude(asked, task.plan, replace(draft, read=read))
        if draft.signals and not draft.sentences:  # A verdict knows how near it came, and why it was withheld.
            note = answer.note if not answer.unsure else " ".join([*draft.notes, answer.note]).strip()
            return replace(answer, confidence=round(probability(draft.signals), 4), note=note)
        return answer

    def _in_parts(self, items: Sequence[Item]) -> list[Sequence[Item]]:
        return [items[start : start + self._parallel] for start in range(0, len(items), self._parallel)]

    def _measured(self, spots: set[Spot], finder: SpotFinder) -> set[Spot]:
        """Notes each sentence's tokens. Other languages and figures take many more for their length."""
        rate = self._count(spots, finder) / max(sum(map(finder.length, spots)), 1)
        self._tokens.update((spot, rate * finder.length(spot)) for spot in spots)
        return spots

    def _count(self, spots: Collection[Spot], finder: SpotFinder) -> int:
        return self._model.count_tokens(evidence_text(finder.sections_at(spots), numbered=True)) if spots else 0

    def _cost(self, spots: Collection[Spot]) -> float:
        return sum(self._tokens[spot] for spot in spots)


def _is_on_a_sheet(plan: Plan) -> bool:
    return any(hit.passage.kind == "table" and hit.passage.sentences[0].place for hit in plan.search.hits[:1])
