"""Work that is done ahead, while the user is still typing."""

from citewell.engine.asking.planning import plan_prompt
from citewell.engine.asking.querying.writing import query_prompt
from citewell.engine.asking.reading import reading_prompt
from citewell.engine.asking.routing import chances_of_labels
from citewell.engine.base.prompts import few_shot
from citewell.engine.base.runtime import load_model
from citewell.engine.evidence.spelling import dictionary
from citewell.engine.library.library import Library
from citewell.engine.tables.store import is_spreadsheet
from citewell.models.interface import Request


def warm(library: Library) -> None:
    """Loads the models, and evaluates the instructions and examples that the prompts open with."""
    model = load_model(library.settings)
    library.search("warm", top=1)
    chances_of_labels("warm", library.embedder)
    dictionary(library.language())
    for prompt in (
        *[query_prompt(library.language())] * any(map(is_spreadsheet, library.documents())),
        reading_prompt(with_tables=True),
        plan_prompt(),
        few_shot("wording", document="", question=""),
        reading_prompt(),
    ):
        model.generate(Request(prompt, max_tokens=1))
