"""Answers that are saved as they come, so that a grid or a scorecard resumes."""

from citewell.engine.asking.respond import ANSWER_VERSION, respond
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer
from citewell.engine.library.library import Library

_NO_BEARING = ("open_ideal", "threads", "gpu_layers", "judge_model", "model", "max_attempts")


def saved_answer(question: str, library: Library, job: Job, *, only: Only = (), route: str | None = None) -> Answer:
    """Asked anew only when the question, the model, the settings or the documents in `only` have changed."""
    model = CachedModel(library.settings)
    settings = {name: value for name, value in library.settings.to_dict().items() if name not in _NO_BEARING}
    answers = Checkpoints("answers", Answer, ANSWER_VERSION, model.fingerprint, settings, library.fingerprint(only))
    paths = sorted(document.path for document in library.documents(only))
    return answers.recall(
        lambda: respond(question, library, only=only, route=route, model=model, job=job.quiet()), paths, question, route
    )
