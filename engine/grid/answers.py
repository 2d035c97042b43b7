"""Answers that are saved as they come, so that a grid or a scorecard resumes."""

from collections.abc import Iterator, Sequence

from citewell.engine.asking.respond import ANSWER_VERSION
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import model_profile
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer
from citewell.engine.grid.batches import Batch, shares_evidence
from citewell.engine.grid.columns import Column
from citewell.engine.library.library import Library

_NO_BEARING = ("open_ideal", "threads", "gpu_layers", "judge_model", "model", "max_attempts")


def saved_answers(
    columns: Sequence[Column], library: Library, job: Job, *, only: Only = ()
) -> Iterator[tuple[Column, Answer]]:
    """Those that were saved come first, and then the rest as they are read.

    One is asked anew only when its question, the model, the settings or the documents in `only` have changed.
    """
    if not columns:
        return
    model = CachedModel(library.settings)
    settings = {name: value for name, value in library.settings.to_dict().items() if name not in _NO_BEARING}
    paths = sorted(document.path for document in library.documents(only))
    setup = model.fingerprint, model_profile(library.settings).key, settings, shares_evidence()
    answers = Checkpoints("answers", Answer, ANSWER_VERSION, *setup, library.fingerprint(only), paths)
    saved = {each: answers.get(each.question, each.type, each.choices) for each in columns}
    yield from ((column, answer) for column, answer in saved.items() if answer)
    if missing := [column for column, answer in saved.items() if not answer]:
        for column, answer in Batch(library, only, model, job.quiet()).answers(missing):
            yield column, answers.put(answer, column.question, column.type, column.choices)
