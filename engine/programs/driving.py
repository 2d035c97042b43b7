"""Advances runs in lockstep, so that the model decodes their requests together."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Protocol

from citewell.engine.base.errors import PromptTooLong
from citewell.engine.base.jobs import Job
from citewell.engine.programs.running import Turns
from citewell.engine.programs.types import Solution
from citewell.models.interface import Generation, LanguageModel, Request


class Solving(Protocol):
    def turns(self) -> Turns[Solution]: ...


def drive(
    runs: Sequence[Solving], model: LanguageModel, job: Job, at_once: int | None = None
) -> Iterator[tuple[int, Solution]]:
    """Each run's position and solution, as it ends. A waiting run then takes its place."""
    turns, waiting = [run.turns() for run in runs], iter(range(len(runs)))
    replies: list[tuple[int, Generation | PromptTooLong | None]] = [(each, None) for each in islice(waiting, at_once)]
    while replies:
        requests = {}
        while replies:
            job.check()
            index, reply = replies.pop(0)
            try:
                if isinstance(reply, PromptTooLong):
                    requests[index] = turns[index].throw(reply)
                else:
                    requests[index] = turns[index].send(reply) if reply else next(turns[index])
            except StopIteration as end:
                yield index, end.value
                replies += [(each, None) for each in islice(waiting, 1)]
        replies += zip(requests, _generate(list(requests.values()), model, job), strict=True)


def drive_one(run: Solving, model: LanguageModel, job: Job) -> Solution:
    return next(drive([run], model, job))[1]


def _generate(requests: Sequence[Request], model: LanguageModel, job: Job) -> Sequence[Generation | PromptTooLong]:
    try:
        return model.generate_many(requests, cancel=job.cancel) if requests else []
    except PromptTooLong as error:
        if len(requests) == 1:
            return [error]
        return [reply for request in requests for reply in _generate([request], model, job)]
