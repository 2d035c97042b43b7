"""Brings each language's messages.po up to date with the source, and lists what it has yet to translate.

To start a language, put an empty messages.po in its folder under resources/languages, and run this.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

import polib

from citewell.models import catalogue
from citewell.resources import language_files

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("api", "desktop", "engine", "models")
POSITIONS = {"tr": 0, "later": 0, "tr_in": 1}
"""Of the phrase among each function's arguments."""


def phrases_in(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments) if name in POSITIONS:
                match arguments[POSITIONS[name] :]:
                    case [ast.Constant(str(phrase)), *_]:
                        yield phrase


def phrases() -> list[str]:
    sources = (path.read_text("utf-8") for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))
    found = {phrase for source in sources for phrase in phrases_in(source)}
    return sorted((found | {model.note for model in catalogue.entries()}) - {""})


def missing(path: Path, wanted: list[str]) -> list[str]:
    """The phrases that have no translation, or one with other {fields} than their own."""
    done = {entry.msgid: entry.msgstr for entry in polib.pofile(str(path)).translated_entries()}
    return [phrase for phrase in wanted if phrase not in done or _fields(done[phrase]) != _fields(phrase)]


def update(path: Path, wanted: list[str]) -> None:
    known = {entry.msgid: entry for entry in polib.pofile(str(path))}
    updated = polib.POFile(wrapwidth=0)
    updated.metadata = {"Language": path.parent.name, "Content-Type": "text/plain; charset=UTF-8"}
    updated.extend(known.get(phrase) or polib.POEntry(msgid=phrase) for phrase in wanted)
    updated.save(str(path))


def _fields(text: str) -> set[str | None]:
    return {field for _, field, _, _ in Formatter().parse(text)} - {None}


def main() -> int:
    wanted, status = phrases(), 0
    for code, path in language_files("messages.po").items():
        update(path, wanted)
        for phrase in missing(path, wanted):
            print(f"{code}: {phrase}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
