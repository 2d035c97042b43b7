"""The storage of conversations, as the manual offers it. `citewell.conversations` also asks the questions."""

from citewell.engine.asking.conversations import (
    Conversation,
    Exchange,
    add_exchange,
    delete_conversation,
    export_conversation,
    find_conversations,
    load_conversation,
    rename_conversation,
)

__all__ = [
    "Conversation",
    "Exchange",
    "add_exchange",
    "delete_conversation",
    "export_conversation",
    "find_conversations",
    "load_conversation",
    "rename_conversation",
]
