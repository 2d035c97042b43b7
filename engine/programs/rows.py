"""Reads a file of tasks: a JSON object a line, or one JSON list of them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.programs.program import DEFAULT_TASK, Program, plain_text
from citewell.engine.programs.solving import Row
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import later, tr

_CURE = later('Write one task a line, like {"input": "What is 6 * 7?", "answer": "42"}.')
_BETWEEN = re.compile(r"[\s,]*")


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise InputError(
            tr("{path}: cannot be read ({reason}). Check the path.", path=path, reason=error.strerror)
        ) from error


def read_rows(path: Path) -> list[Row]:
    rows = [_row(record, place) for place, record in _records(read_text(path), path)]
    if not rows:
        raise InputError(tr("{path}: holds no tasks. {cure}", path=path, cure=tr(_CURE)))
    return rows


def _records(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(
                tr(
                    "{path}, line {line}: is not JSON ({error}). {cure}",
                    path=path,
                    line=line,
                    error=getattr(error, "msg", error),
                    cure=tr(_CURE),
                )
            ) from None
        if isinstance(value, list):
            yield from (
                (tr("{path}, item {item}", path=path, item=number), record) for number, record in enumerate(value, 1)
            )
        else:
            yield tr("{path}, line {line}", path=path, line=line), value
        line += text.count("\n", gap.end(), position)


def _row(record: Any, place: str) -> Row:
    fields = {name.strip().lower(): value for name, value in record.items()} if isinstance(record, dict) else {}
    text = _text(fields.get("input"))
    if not text:
        raise InputError(tr('{place}: has no "input". {cure}', place=place, cure=tr(_CURE)))
    return Row(Program(text, task=_text(fields.get("task")) or DEFAULT_TASK), _text(fields.get("answer")) or None)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else plain_text(str(value)).strip()
