"""The job ask."""

from collections.abc import Callable, Sequence

from citewell.engine.asking.respond import respond
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import resolve_settings
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.api import Paths, SettingsSource, open_for_question


def ask(
    question: str,
    *,
    docs: Paths = (),
    library: str | None = None,
    history: Sequence[Turn] = (),
    only: Only = (),
    wait: bool = True,
    on_text: Callable[[str], None] | None = None,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> Answer:
    """Answers with file, page and quote, or refuses. With `wait` false, missing vectors are not made first."""
    chosen = resolve_settings(settings, model=model)
    language_model = load_model(chosen)  # It loads in its own process while the library opens.
    with open_for_question(chosen, docs, library, job, wait) as opened:
        return respond(question, opened, history=history, only=only, on_text=on_text, model=language_model, job=job)
