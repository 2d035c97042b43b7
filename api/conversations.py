"""Saved conversations with a library."""

from collections.abc import Callable, Sequence

from citewell.engine.asking import respond, warming
from citewell.engine.asking.api import EVERYTHING, Findings
from citewell.engine.asking.conversations import Conversation, Exchange, add_exchange
from citewell.engine.asking.conversations import delete_conversation as delete
from citewell.engine.asking.conversations import export_conversation as export
from citewell.engine.asking.conversations import find_conversations as find
from citewell.engine.asking.conversations import rename_conversation as rename
from citewell.engine.asking.introducing import introduction_to
from citewell.engine.base.errors import Cancelled
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.library.types import Introduction
from citewell.libraries import opened
from citewell.resources.messages import tr

__all__ = ["Conversation", "ask", "delete", "export", "find", "introduce", "read_ahead", "rename", "warm"]


def ask(
    conversation: Conversation,
    question: str,
    only: Sequence[str] = (),
    settings: Settings | None = None,
    on_text: Callable[[str], None] | None = None,
    job: Job | None = None,
    instead_of: Exchange | None = None,
    read_everything: bool = False,
) -> Conversation:
    """Answers from the library as it stands, and saves the exchange. `job` hears of the best passage meanwhile.

    A question that is asked `instead_of` an earlier one follows the turns before that one.
    With `read_everything`, the model reads every page. A sweep that is stopped saves what it has found.
    """
    findings, exchanges = Findings(job or Job()), conversation.exchanges
    turns = exchanges.index(instead_of) if instead_of in exchanges else len(exchanges)
    try:
        with opened(conversation.library, settings) as library:
            answer = respond.respond(
                question,
                library,
                history=conversation.history[:turns],
                only=only,
                on_text=on_text,
                job=findings.job,
                route=EVERYTHING if read_everything else None,
                on_passage=lambda source: findings.job.report(tr("Reading…"), item=source),
            )
    except Cancelled:
        if not (so_far := findings.when_stopped):
            raise
        answer = so_far
    return add_exchange(conversation, question, answer)


def introduce(library: str, settings: Settings | None = None) -> Introduction:
    """A line on each of the latest documents, and three questions to start with. It needs no model."""
    with opened(library, settings) as open_library:
        return introduction_to(open_library)


def warm(library: str, settings: Settings | None = None, job: Job | None = None) -> None:
    """Loads the models ahead of the first question."""
    with opened(library, settings) as open_library:
        warming.warm(open_library, job)


def read_ahead(
    conversation: Conversation,
    typed: str,
    only: Sequence[str] = (),
    settings: Settings | None = None,
    job: Job | None = None,
) -> None:
    """Reads the passages that a half-typed question finds, so that `ask` need not. It never changes an answer.

    It does nothing on battery, or with a model on a server. What was read before `job` is cancelled still counts.
    """
    with opened(conversation.library, settings) as library:
        warming.read_ahead(typed, library, conversation.history, only, job)
