"""A grid's columns, and sets of them saved as TOML."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.records import Record
from citewell.engine.text.decoding import decode_text
from citewell.engine.text.wording import entry
from citewell.resources import resource_path
from citewell.resources.messages import interface_language, tr

ColumnType = Literal["text", "name", "amount", "date", "duration", "yes/no", "list", "choice"]
TYPES: tuple[ColumnType, ...] = get_args(ColumnType)
_FIELDS = ("heading", "question", "type", "choices")


@dataclass(frozen=True)
class Column(Record):
    question: str
    type: ColumnType | None = None
    """A grid guesses it where it is None."""
    choices: tuple[str, ...] = ()
    heading: str = ""

    @property
    def title(self) -> str:
        return self.heading or self.question


ColumnsSource = str | Path | Sequence[Column | Mapping[str, Any]]


def read_columns(source: ColumnsSource) -> list[Column]:
    """From a TOML file, the name of a set that ships, or columns as they are or as dictionaries."""
    if not isinstance(source, str | Path):
        return _checked([each.to_dict() if isinstance(each, Column) else each for each in source], tr("The columns"))
    shipped = {path.stem: path for path in sorted(resource_path("columns").glob("*.toml"))}
    if not (path := Path(source)).is_file() and str(source) in shipped:
        headings = entry("columns.headings", interface_language())
        columns = read_columns(shipped[str(source)])
        return [replace(each, heading=headings.get(each.heading, each.heading)) for each in columns]
    if not path.is_file():
        message = tr(
            "{path}: there is no such file. The sets that ship are: {names}.", path=path, names=", ".join(shipped)
        )
        raise InputError(message)
    try:
        tables = tomllib.loads(decode_text(path.read_bytes())).get("columns")
    except tomllib.TOMLDecodeError as error:
        raise InputError(tr("{path}: is not valid TOML ({reason}). Mend it.", path=path, reason=error)) from error
    if not isinstance(tables, list) or not tables:
        raise InputError(tr("{path}: holds no columns. Begin each with the line [[columns]].", path=path))
    return _checked(tables, str(path))


def save_columns(columns: ColumnsSource, path: Path | str) -> Path:
    """As a TOML file that `grid` takes as its `columns`."""
    import tomli_w

    tables = [{name: each.to_dict()[name] for name in _FIELDS if getattr(each, name)} for each in read_columns(columns)]
    write_atomically(Path(path), "\n".join(f"[[columns]]\n{tomli_w.dumps(table)}" for table in tables))
    return Path(path)


def _checked(tables: Sequence[Any], source: str) -> list[Column]:
    places = (tr("{source}, column {number}", source=source, number=at + 1) for at in range(len(tables)))
    return list(map(_column, tables, places))


def _column(table: Any, place: str) -> Column:
    if not isinstance(table, Mapping) or not str(table.get("question") or "").strip():
        raise InputError(tr("{place}: has no question. Add one.", place=place))
    if unknown := sorted(table.keys() - set(_FIELDS)):
        names = {"name": unknown[0], "names": ", ".join(_FIELDS)}
        raise InputError(tr("{place}: {name} is unknown. Write one of: {names}.", place=place, **names))
    given = table.get("choices") or ()
    choices = tuple(dict.fromkeys(filter(None, map(_tidy, given if isinstance(given, list | tuple) else [given]))))
    kind = _tidy(table.get("type") or "").lower() or ("choice" if choices else None)
    if kind and kind not in TYPES:
        raise InputError(
            tr("{place}: {name} is unknown. Write one of: {names}.", place=place, name=kind, names=", ".join(TYPES))
        )
    if kind == "choice" and len(choices) < 2:
        raise InputError(tr("{place}: needs two or more choices. Add them, or change its type.", place=place))
    texts = {name: _tidy(table.get(name) or "") for name in ("question", "heading")}
    return Column.from_dict({**texts, "type": kind, "choices": choices if kind == "choice" else ()})


def _tidy(value: object) -> str:
    return " ".join(str(value).split())
