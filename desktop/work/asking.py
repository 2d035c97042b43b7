"""Questions."""

from collections.abc import Callable, Sequence

from citewell.engine.asking.conversations import Conversation, add_exchange
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings


def ask(
    conversation: Conversation,
    question: str,
    only: Sequence[str],
    settings: Settings,
    on_text: Callable[[str], None],
    job: Job,
) -> Conversation:
    """Answers and saves, so that closing the window a moment later loses nothing."""
    from citewell.engine.asking.respond import respond
    from citewell.engine.library.api import open_library

    with open_library(settings, library=conversation.library, job=job, embed=False, create=True) as library:
        answer = respond(question, library, history=conversation.history, only=only, on_text=on_text, job=job)
    return add_exchange(conversation, question, answer)


def warm(library: str, settings: Settings) -> None:
    from citewell.engine.asking import respond
    from citewell.engine.library.api import open_library

    with open_library(settings, library=library, embed=False) as opened:
        respond.warm(opened)
