"""The job ask."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from citewell.engine.asking.respond import respond
from citewell.engine.base.jobs import Job, Progress
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import resolve_settings
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.api import Paths, SettingsSource, open_for_question
from citewell.resources.messages import tr_in

EVERYTHING = "sweep.everything"
"""The route of "Read everything"."""


def ask(
    question: str,
    *,
    docs: Paths = (),
    library: str | None = None,
    history: Sequence[Turn] = (),
    only: Only = (),
    wait: bool = True,
    read_everything: bool = False,
    on_text: Callable[[str], None] | None = None,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> Answer:
    """Answers with file, page and quote, or refuses. With `wait` false, missing vectors are not made first.

    With `read_everything`, the model reads every page. During a sweep, `job` gets each answer so far as its item.
    """
    chosen = resolve_settings(settings, model=model)
    language_model = load_model(chosen)  # It loads in its own process while the library opens.
    with open_for_question(chosen, docs, library, job, wait) as opened:
        route = EVERYTHING if read_everything else None
        return respond(
            question, opened, history=history, only=only, on_text=on_text, model=language_model, job=job, route=route
        )


class Findings:
    """Listens to a job, and keeps what a sweep has found so far, for when it is stopped."""

    def __init__(self, listener: Job) -> None:
        self._listener = listener
        self._latest: Answer | None = None
        self.job = Job(self._hear, listener.cancel)

    @property
    def when_stopped(self) -> Answer | None:
        """None if nothing was found."""
        if not (found := self._latest) or found.outcome == "not_found":
            return None
        stopped = tr_in(found.language, "Stopped, so this is not complete. Ask again to go on.")
        return replace(found, note=f"{stopped} {found.note}".strip())

    def _hear(self, progress: Progress) -> None:
        if isinstance(progress.item, Answer):
            self._latest = progress.item
        self._listener.report(progress.stage, progress.done, progress.total, progress.item)
