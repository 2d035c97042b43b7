"""Saved conversations: each question with its answer and sources."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import computed_field, model_serializer, model_validator

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.records import Record
from citewell.engine.base.store import Store
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.types import Source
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
        citations = [f"{_address(source)}: “{_one_line(source.quote)}”" for source in self.answer.sources]
        return "\n\n".join(filter(None, [self.answer.text, self.answer.note, "\n".join(citations)]))


@dataclass(frozen=True)
class Conversation(Record):
    library: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    title: str = ""
    exchanges: tuple[Exchange, ...] = ()
    updated: float = 0.0

    @property
    def history(self) -> tuple[Turn, ...]:
        return tuple(each.answer.as_turn(each.question) for each in self.exchanges)

    def to_markdown(self) -> str:
        parts = []
        for exchange in self.exchanges:
            answer = exchange.answer
            parts += [f"## {_escaped(exchange.question)}", _escaped(answer.text), _escaped(answer.note)]
            parts += [f"> {_escaped(source.quote)}\n>\n> — {_escaped(_address(source))}" for source in answer.sources]
        return "\n\n".join(filter(None, parts)) + "\n"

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
    latest = load_conversation(conversation.id) or conversation
    exchanges = (*latest.exchanges, Exchange(question, answer))
    return _saved(replace(latest, title=latest.title or _one_line(question), exchanges=exchanges, updated=time.time()))


def rename_conversation(conversation: Conversation, title: str) -> Conversation:
    return _saved(replace(load_conversation(conversation.id) or conversation, title=_one_line(title)))


def delete_conversation(conversation: Conversation) -> None:
    Store(_SHELF).delete(conversation.id)


def find_conversations(library: str, search: str = "", limit: int = 200) -> list[Conversation]:
    """The library's latest conversations that hold every word of `search`, whatever its case and diacritics."""

    def matches(conversation: Conversation) -> bool:
        texts = [conversation.title, *(f"{each.question} {each.text}" for each in conversation.exchanges)]
        folded = fold(" ".join(texts))
        return all(word in folded for word in fold(search).split())

    saved = (Conversation.from_dict(data) for data in Store(_SHELF).items().values() if data["library"] == library)
    found = filter(matches, saved) if search.strip() else saved
    return sorted(found, key=lambda conversation: -conversation.updated)[:limit]


def export_conversation(conversation: Conversation, path: Path) -> Path:
    """Writes plain text to a .txt file, and Markdown to any other."""
    plain = "\n\n\n".join(f"{each.question}\n\n{each.text}" for each in conversation.exchanges) + "\n"
    write_atomically(path, plain if path.suffix.lower() == ".txt" else conversation.to_markdown())
    return path


def _saved(conversation: Conversation) -> Conversation:
    Store(_SHELF).put(conversation.id, conversation.to_dict())
    return conversation


def _address(source: Source) -> str:
    return ", ".join(filter(None, [source.file, f"p. {source.page}", source.place]))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _escaped(text: str) -> str:
    """A document's text must not become markup, least of all an image that a viewer would fetch."""
    return "".join(f"\\{letter}" if letter in "\\`*_[]<>#" else letter for letter in _one_line(text))
