"""Saved conversations with a library."""

from collections.abc import Callable, Sequence

from citewell.engine.asking import respond, warming
from citewell.engine.asking.conversations import Conversation, Exchange, add_exchange
from citewell.engine.asking.conversations import delete_conversation as delete
from citewell.engine.asking.conversations import export_conversation as export
from citewell.engine.asking.conversations import find_conversations as find
from citewell.engine.asking.conversations import rename_conversation as rename
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.libraries import opened
from citewell.resources.messages import tr

__all__ = ["Conversation", "ask", "delete", "export", "find", "rename", "warm"]


def ask(
    conversation: Conversation,
    question: str,
    only: Sequence[str] = (),
    settings: Settings | None = None,
    on_text: Callable[[str], None] | None = None,
    job: Job | None = None,
    instead_of: Exchange | None = None,
) -> Conversation:
    """Answers from the library as it stands, and saves the exchange. `job` hears of the best passage meanwhile.

    A question that is asked `instead_of` an earlier one follows the turns before that one.
    """
    listener, exchanges = job or Job(), conversation.exchanges
    turns = exchanges.index(instead_of) if instead_of in exchanges else len(exchanges)
    with opened(conversation.library, settings) as library:
        answer = respond.respond(
            question,
            library,
            history=conversation.history[:turns],
            only=only,
            on_text=on_text,
            job=listener,
            on_passage=lambda source: listener.report(tr("Reading…"), item=source),
        )
    return add_exchange(conversation, question, answer)


def warm(library: str, settings: Settings | None = None) -> None:
    """Loads the models ahead of the first question."""
    with opened(library, settings) as open_library:
        warming.warm(open_library)
