"""Saved conversations: each question with its answer and sources."""

from __future__ import annotations

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, computed_field, model_serializer, model_validator

from citewell.engine.asking.export import export, markdown, one_line, plain
from citewell.engine.base.errors import InputError
from citewell.engine.base.records import Record
from citewell.engine.base.store import Store
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.unlocking import is_unlocked
from citewell.engine.text.folding import fold
from citewell.resources.messages import tr

FORMAT_VERSION = 1
_SHELF = "conversations"


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: Answer

    @model_serializer
    def _flat(self) -> dict[str, Any]:
        return {"question": self.question, **self.answer.to_dict()}

    @model_validator(mode="before")
    @classmethod
    def _nested(cls, saved: dict[str, Any]) -> dict[str, Any]:
        return {"question": saved["question"], "answer": saved}

    @property
    def text(self) -> str:
        """The answer with its sources, for the clipboard."""
        return plain(self.answer)


@dataclass(frozen=True)
class Conversation(Record):
    library: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    title: str = ""
    exchanges: tuple[Exchange, ...] = ()
    updated: float = 0.0
    in_memory: Annotated[bool, Field(exclude=True)] = False
    """It went on while a password had opened one of the library's files, so from there on it is not saved."""

    @property
    def history(self) -> tuple[Turn, ...]:
        return tuple(each.answer.as_turn(each.question) for each in self.exchanges)

    def to_markdown(self) -> str:
        return markdown(self.exchanges)

    @computed_field
    def version(self) -> int:
        return FORMAT_VERSION

    @model_validator(mode="before")
    @classmethod
    def _not_newer(cls, saved: dict[str, Any]) -> dict[str, Any]:
        if saved["version"] > FORMAT_VERSION:
            raise InputError(tr("A conversation was saved by a newer Citewell. Update Citewell to open it."))
        return saved


def load_conversation(conversation_id: str) -> Conversation | None:
    saved = Store(_SHELF).get(conversation_id)
    return Conversation.from_dict(saved) if saved else None


def add_exchange(conversation: Conversation, question: str, answer: Answer) -> Conversation:
    """Saves one more exchange. The first question gives the conversation its title."""
    latest = _latest(conversation)
    if is_unlocked(conversation.library):
        latest = replace(latest, in_memory=True)
    exchanges = (*latest.exchanges, Exchange(question, answer))
    return _saved(replace(latest, title=latest.title or one_line(question), exchanges=exchanges, updated=time.time()))


def rename_conversation(conversation: Conversation, title: str) -> Conversation:
    return _saved(replace(_latest(conversation), title=one_line(title)))


def delete_conversation(conversation: Conversation) -> None:
    Store(_SHELF).delete(conversation.id)


def delete_conversations(library: str) -> None:
    for key in _records_of(library):
        Store(_SHELF).delete(key)


def withdraw_answers(library: str, paths: Collection[str]) -> None:
    """Takes out the answers that quote these documents or come near to them. The user's questions stay."""
    withdrawn = Answer(tr("This answer drew on a document that has been removed."), False, 0.0)
    for conversation in map(Conversation.from_dict, _records_of(library).values()):
        exchanges = tuple(
            replace(each, answer=withdrawn) if _mentions(each.answer.to_dict(), paths) else each
            for each in conversation.exchanges
        )
        if exchanges != conversation.exchanges:
            _saved(replace(conversation, exchanges=exchanges))


def find_conversations(library: str, search: str = "", limit: int = 200) -> list[Conversation]:
    """The library's latest conversations that hold every word of `search`, whatever its case and diacritics."""

    def matches(conversation: Conversation) -> bool:
        texts = [conversation.title, *(f"{each.question} {each.text}" for each in conversation.exchanges)]
        folded = fold(" ".join(texts))
        return all(word in folded for word in fold(search).split())

    saved = map(Conversation.from_dict, _records_of(library).values())
    found = filter(matches, saved) if search.strip() else saved
    return sorted(found, key=lambda conversation: -conversation.updated)[:limit]


def export_conversation(conversation: Conversation, path: Path) -> Path:
    """Writes Word, Excel, PDF or plain text to a name that ends in .docx, .xlsx, .pdf or .txt, and else Markdown."""
    export(conversation.exchanges, Path(path))
    return path


def _records_of(library: str) -> dict[str, Any]:
    name = library.strip().casefold()
    return {key: data for key, data in Store(_SHELF).items().items() if data["library"].strip().casefold() == name}


def _mentions(value: Any, paths: Collection[str]) -> bool:
    """Whether a source anywhere in an answer's JSON is in one of the files."""
    if isinstance(value, dict):
        return str(value.get("path")) in paths or _mentions(list(value.values()), paths)
    return isinstance(value, list) and any(_mentions(each, paths) for each in value)


def _latest(conversation: Conversation) -> Conversation:
    return conversation if conversation.in_memory else load_conversation(conversation.id) or conversation


def _saved(conversation: Conversation) -> Conversation:
    if not conversation.in_memory:
        Store(_SHELF).put(conversation.id, conversation.to_dict())
    return conversation
