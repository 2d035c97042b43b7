"""Work that is done ahead, while the user is still typing."""

from collections.abc import Sequence

import psutil

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.planning import plan_prompt, understand
from citewell.engine.asking.querying.writing import query_prompt
from citewell.engine.asking.reading import reading_prompt
from citewell.engine.asking.respond import checked_question
from citewell.engine.asking.routing import chances_of_labels
from citewell.engine.asking.ways import way_named
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import few_shot
from citewell.engine.base.runtime import is_on_a_server, load_model
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.spelling import dictionary
from citewell.engine.evidence.types import Turn
from citewell.engine.library.library import Library
from citewell.engine.tables.store import is_spreadsheet
from citewell.models.interface import Request


def warm(library: Library, job: Job | None = None) -> None:
    """Loads the models, and evaluates the instructions and examples that the prompts open with."""
    model, job = load_model(library.settings), job or Job()
    library.search("warm", top=1)
    chances_of_labels("warm", library.embedder)
    dictionary(library.language())
    if library.language() == "en" and library.reader:
        library.reader.extract([("warm", "warm")])
    for prompt in (
        *[query_prompt(library.language())] * any(map(is_spreadsheet, library.documents())),
        reading_prompt(with_tables=True),
        plan_prompt(),
        few_shot("wording", document="", question=""),
        reading_prompt(),
    ):
        model.generate(Request(prompt, max_tokens=1), cancel=job.cancel)


def read_ahead(
    typed: str, library: Library, history: Sequence[Turn] = (), only: Only = (), job: Job | None = None
) -> None:
    """Reads the evidence for a question that is half typed. Nothing that was not sent may reach a server."""
    if is_on_a_server(library.settings) or _is_on_battery():
        return
    asked = Asked(checked_question(typed), library, load_model(library.settings), job or Job(), history, only)
    plan = understand(asked, only_guess=True)
    if hasattr(way := way_named(plan.way), "read_ahead"):
        way.read_ahead(asked, plan)


def _is_on_battery() -> bool:
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False
