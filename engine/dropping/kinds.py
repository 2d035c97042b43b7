"""What a file that was dropped on the window is for."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from citewell.engine.base.errors import InputError

Kind = Literal[
    "document", "reports", "workbook", "pairs", "questions", "config", "answers", "model", "settings", "program"
]
"""`pairs` are raw questions with answers; `questions`, `config` and `answers` are what `score` takes."""

_SHEETS = (".xlsx", ".xlsm", ".csv", ".tsv")
_TEXTS = (".txt", ".md")
_LONGEST_USUAL_PAIR = 300
_LARGEST_INSPECTED = 20_000_000
"""Bytes. Tests and questionnaires are small, and looking inside a huge sheet takes long."""


@dataclass(frozen=True)
class Dropped:
    path: Path
    kinds: tuple[Kind, ...]
    """The likeliest first. With more than one, the user has to choose."""


def classify_all(paths: Sequence[Path], scoring: bool = False) -> list[Dropped]:
    """A folder's test workbooks are listed after it. While `scoring`, a folder may also be the reports to score."""
    found = []
    for path in dict.fromkeys(paths):
        kinds = classify(path)
        is_document_folder = kinds == ("document",) and path.is_dir()
        found.append(Dropped(path, ("reports", *kinds) if scoring and is_document_folder else kinds))
        if is_document_folder and not scoring:
            found += [Dropped(book, ("workbook",)) for book in workbooks_in(path)[:1]]
    return found


def classify(path: Path) -> tuple[Kind, ...]:
    """Anything else is a document: reading it then says what is wrong with it."""
    with contextlib.suppress(InputError, OSError):
        if kinds := _of_folder(path) if path.is_dir() else _of_file(path):
            return kinds
    return ("document",)


def workbooks_in(folder: Path) -> list[Path]:
    """The test workbooks that stand directly in a folder."""
    return [path for path in sorted(folder.glob("[!.~]*.[xX][lL][sS][xXmM]")) if classify(path) == ("workbook",)]


def _of_folder(folder: Path) -> tuple[Kind, ...]:
    from citewell.engine.documents.reader import SUFFIXES
    from citewell.models import installed, transfer

    is_checkpoint = (folder / "config.json").is_file() and any(folder.glob("*.safetensors"))
    if is_checkpoint or installed.is_encoder(folder) or (folder / transfer.MANIFEST).is_file():
        return ("model",)
    if installed.models_in(folder):
        has_documents = any(path.suffix.lower() in SUFFIXES for path in folder.iterdir())
        return ("model", "document") if has_documents else ("model",)
    return ()


def _of_file(path: Path) -> tuple[Kind, ...]:
    from citewell.models.gguf_header import starts_like_gguf

    suffix = path.suffix.lower()
    if suffix in (".gguf", ".safetensors") or starts_like_gguf(path):
        return ("model",)
    if suffix == ".toml":
        return ("settings",)
    if suffix == ".ini":
        return ("config",)
    if path.stat().st_size > _LARGEST_INSPECTED:
        return ()
    if suffix in _SHEETS:
        return _of_sheet(path)
    if suffix in (".json", ".jsonl"):
        from citewell.engine.scorecards.api import recognise

        return ("answers",) if recognise(path) else ("pairs",) if _holds_pairs(path) else ()
    return _of_text(path) if suffix in _TEXTS else ()


def _of_sheet(path: Path) -> tuple[Kind, ...]:
    from citewell.engine.scorecards.api import recognise
    from citewell.engine.validation.cases import is_test_workbook

    if is_test_workbook(path):
        return ("workbook",)
    tests: tuple[Kind, ...] = ()
    if _holds_pairs(path):
        tests = ("workbook", "pairs") if path.suffix.lower().startswith(".xls") else ("pairs",)
    if recognise(path):
        return ("questions", *tests)
    return (*tests, "document") if tests else ()


def _of_text(path: Path) -> tuple[Kind, ...]:
    from citewell.engine.programs.program import Program
    from citewell.engine.text.decoding import decode_text

    text = decode_text(path.read_bytes())
    with contextlib.suppress(InputError):
        if Program.parse(text).steps:
            return ("program",)
    is_full_of_questions = text.count("?") * _LONGEST_USUAL_PAIR > len(text)  # Prose asks one now and then.
    return ("document", "pairs") if is_full_of_questions and _holds_pairs(path) else ()


def _holds_pairs(path: Path) -> bool:
    """Any two columns can be imported, so most of the first must read as questions."""
    from citewell.engine.validation.importing import read_raw

    try:
        rows = read_raw(path)
    except InputError:
        return False
    pairs = sum("?" in str(row.get("input_question")) and bool(row.get("input_answer")) for row in rows)
    return pairs > len(rows) / 2
