"""Reads what a chatbot sends over HTTP: one JSON value or a stream of them, in OpenAI's shape or the user's own."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from citewell.engine.base.errors import InputError
from citewell.engine.validation.endpoints import Part
from citewell.resources.messages import tr

FILTERED = "[content filter]"
"""Stands for a reply that the provider's content filter stopped. It is a refusal."""
_USUAL_PATHS = {
    # Citewell's own server gives the answer without its citations as `answer`.
    "answer": "not_null(answer, choices[0].delta.content, choices[0].message.content)",
    "sources": "sources || choices[0].message.sources || choices[0].message.context.citations || citations",
    "contexts": "contexts",
    "file": "file || filename || title || source || url",
    "page": "page",
    "quote": "quote || snippet || text || content",
}
_REFUSAL = jmespath.compile(
    "choices[0] | message.refusal || delta.refusal || message.content[?type == 'refusal'].refusal"
)
_IS_FILTERED = jmespath.compile("choices[0].finish_reason == 'content_filter' || error.code == 'content_filter'")
_THOUGHTS = ("thinking", "reasoning", "redacted_thinking")
_OWN_FIELDS = ("answered", "confidence", "retrieved")


def is_filtered(event: Any) -> bool:
    return bool(_IS_FILTERED.search(event))


class ReplyReader:
    def __init__(self, paths: Mapping[Part, str]) -> None:
        self.answer_path = paths.get("answer", "choices[0].message.content")
        try:
            self._paths = {part: jmespath.compile(path) for part, path in (*_USUAL_PATHS.items(), *paths.items())}
        except JMESPathError as error:
            text = tr("A path under [response] cannot be read ({error}). Write it like data.items[0].text.")
            raise InputError(text.format(error=str(error).splitlines()[0])) from error

    def read(self, events: Sequence[Any]) -> dict[str, Any] | None:
        """In the shape of `ask --json`; None if there is no text where the answer should be."""
        if any(map(is_filtered, events)):
            return {"answer": FILTERED, "answered": False}
        if refusal := _joined([_REFUSAL.search(event) for event in events]):
            return {"answer": refusal, "answered": False}
        answer = _joined(self._all("answer", events))
        if answer is None:
            return None
        sources = [self._source(each) for each in self._items("sources", events)]
        contexts = [
            self._source(each)["quote"] if isinstance(each, dict) else each for each in self._items("contexts", events)
        ]
        return {"answer": answer, "sources": sources, "contexts": contexts} | _own_fields(events)

    def conversation(self, events: Sequence[Any]) -> Any:
        return next(filter(None, self._all("conversation", events)), None) if "conversation" in self._paths else None

    def _all(self, part: str, events: Sequence[Any]) -> list[Any]:
        try:
            return [self._paths[part].search(event) for event in events]
        except JMESPathError:
            return []

    def _items(self, part: str, events: Sequence[Any]) -> list[Any]:
        """Each once, since a stream may repeat them in every event."""
        found = (each if isinstance(each, list) else [each] for each in self._all(part, events) if each)
        return list({repr(item): item for items in found for item in items}.values())

    def _source(self, source: Any) -> dict[str, Any]:
        if not isinstance(source, dict):
            return {"file": source}
        return {part: next(iter(self._all(part, [source])), None) for part in ("file", "page", "quote")}


def _joined(values: Sequence[Any]) -> str | None:
    """A stream sends the text piece by piece, or all of it so far each time, and may end with the whole once more."""
    pieces = [text for value in values if (text := _text_of(value)) is not None]
    if not (written := [piece for piece in pieces if piece]):
        return "" if pieces else None
    *earlier, last = written
    is_growing = all(after.startswith(before) for before, after in itertools.pairwise(written))
    repeats_all = len(earlier) > 1 and (last == "".join(earlier) or (is_growing and last != earlier[0]))
    return last if repeats_all else "".join(written)


def _text_of(value: Any) -> str | None:
    """Text may come as a list of parts, among which a model's thoughts and pictures are no part of the answer."""
    if isinstance(value, list):
        parts = [part.get("text") if isinstance(part, dict) else part for part in value if not _is_thought(part)]
        texts = [part for part in parts if isinstance(part, str)]
        return "\n".join(texts) if texts else None
    return str(value) if isinstance(value, str | int | float) else None


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and (part.get("type") in _THOUGHTS or part.get("thought") is True)


def _own_fields(events: Sequence[Any]) -> dict[str, Any]:
    """What Citewell's own server says of its answer. Another's fields of these names could mean anything."""
    ours = (event for event in events if isinstance(event, dict) and event.keys() >= set(_OWN_FIELDS))
    return next(({name: event[name] for name in _OWN_FIELDS} for event in ours), {})
