"""Advances runs in lockstep, so that the model decodes their requests together."""

from collections.abc import Iterator, Sequence

from citewell.engine.errors import PromptTooLong
from citewell.engine.jobs import Job
from citewell.engine.programs.running import Run
from citewell.engine.programs.types import Solution
from citewell.models.interface import Generation, LanguageModel, Request


def drive(runs: Sequence[Run], model: LanguageModel, job: Job) -> Iterator[tuple[int, Solution]]:
    """Each run's position and solution, as it ends."""
    turns = [run.turns() for run in runs]
    replies: dict[int, Generation | PromptTooLong | None] = dict.fromkeys(range(len(runs)))
    while replies:
        requests = {}
        for index, reply in replies.items():
            job.check()
            try:
                if isinstance(reply, PromptTooLong):
                    requests[index] = turns[index].throw(reply)
                else:
                    requests[index] = turns[index].send(reply) if reply else next(turns[index])
            except StopIteration as end:
                yield index, end.value
        replies = dict(zip(requests, _generate(list(requests.values()), model, job), strict=True))


def drive_one(run: Run, model: LanguageModel, job: Job) -> Solution:
    return next(drive([run], model, job))[1]


def _generate(requests: Sequence[Request], model: LanguageModel, job: Job) -> Sequence[Generation | PromptTooLong]:
    try:
        return model.generate_many(requests, cancel=job.cancel) if requests else []
    except PromptTooLong as error:
        if len(requests) == 1:
            return [error]
        return [reply for request in requests for reply in _generate([request], model, job)]
