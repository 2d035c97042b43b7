"""Reads a file of tasks: a JSON object a line, or one JSON list of them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.programs.program import DEFAULT_TASK, Program, plain_text
from citewell.engine.programs.solving import Row
from citewell.engine.spreadsheets.delimited import decode_text

_CURE = 'Write one task a line, like {"input": "What is 6 * 7?", "answer": "42"}.'
_BETWEEN = re.compile(r"[\s,]*")


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def read_rows(path: Path) -> list[Row]:
    rows = [_row(record, f"{path}, {place}") for place, record in _records(read_text(path), path)]
    if not rows:
        raise InputError(f"{path}: holds no tasks. {_CURE}")
    return rows


def _records(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path}, line {line}: is not JSON ({getattr(error, 'msg', error)}). {_CURE}") from None
        if isinstance(value, list):
            yield from ((f"item {number}", record) for number, record in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += text.count("\n", gap.end(), position)


def _row(record: Any, place: str) -> Row:
    fields = {name.strip().lower(): value for name, value in record.items()} if isinstance(record, dict) else {}
    text = _text(fields.get("input"))
    if not text:
        raise InputError(f'{place}: has no "input". {_CURE}')
    return Row(Program(text, task=_text(fields.get("task")) or DEFAULT_TASK), _text(fields.get("answer")) or None)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else plain_text(str(value)).strip()
