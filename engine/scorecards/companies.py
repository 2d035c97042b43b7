"""Works out which documents belong to which company."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.documents.reader import SUFFIXES
from citewell.resources.messages import tr

_HIDDEN = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class Company:
    name: str
    origin: str
    """Where it came from. Its reviews are filed under this, so they outlast a change of documents."""
    docs: tuple[Path, ...] = ()
    library: str | None = None


def find_companies(
    docs: Sequence[Path], several: bool | None, ignored: Collection[Path], notices: list[str]
) -> list[Company]:
    """`several` None reads the layout: sibling folders are companies. With documents beside them, it is unclear.

    `ignored` holds the run's own questionnaire and results, which are no evidence.
    """
    for path in docs:
        if not path.exists():
            raise InputError(tr("{path}: there is no such file or folder. Check the path.", path=path))
    paths = list(dict.fromkeys(path.resolve() for path in docs))
    parts = paths
    if len(paths) == 1 and paths[0].is_dir():
        parts = [child for child in sorted(paths[0].iterdir()) if not child.name.startswith(_HIDDEN)]
    found = {part: _documents(part, ignored, named=part in paths) for part in parts}
    filled = {part: files for part, files in found.items() if files}
    if not filled:
        names = ", ".join(map(str, docs))
        raise InputError(
            tr("{names}: holds no documents. Give reports as PDF, Word, Excel, HTML or text files.", names=names)
        )

    folders = [part for part in filled if part.is_dir()]
    if several is None:
        loose = sorted(filled.keys() - folders)
        if len(folders) > 1 and not _only_tables(loose):
            raise InputError(
                tr(
                    "{file} lies beside {count} folders, so it is unclear whose it is. Move it into a company's "
                    "folder, or say that all is one company's (--one-company).",
                    file=loose[0],
                    count=len(folders),
                )
            )
        several = len(folders) > 1 or not loose
        if several:
            filled = {folder: filled[folder] for folder in folders}
        if len(folders) > 1:
            text = tr(
                "Each of the {count} folders was scored as a company. They can also be read as one (--one-company).",
                count=len(folders),
            )
            notices.append(text)
    if not several:
        name = _name(paths[0] if len(paths) == 1 else _shared_folder(paths))
        files = tuple(dict.fromkeys(file for files in filled.values() for file in files))
        return [Company(name, "|".join(sorted(map(str, paths))), files)]
    empty = [part for part in parts if part.is_dir() and part not in filled]
    notices += [tr("{name}: holds no documents and was left out.", name=part.name) for part in empty]
    names_in_use = distinct_names(list(filled), [_name(part) for part in filled])
    return [Company(name, str(part), tuple(filled[part])) for part, name in zip(filled, names_in_use, strict=True)]


def distinct_names(paths: Sequence[Path], names: Sequence[str]) -> list[str]:
    """The names, with as much of the path as it takes where two are alike."""
    counts, shared = Counter(names), _shared_folder(paths)
    return [
        name
        if counts[name] == 1
        else path.relative_to(shared if path.is_relative_to(shared) else path.anchor).as_posix()
        for path, name in zip(paths, names, strict=True)
    ]


def _documents(path: Path, ignored: Collection[Path], *, named: bool) -> list[Path]:
    if path.is_file() and named:
        return [path]
    files = [path] if path.is_file() else sorted(path.rglob("*"))
    return [
        file
        for file in files
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and file.resolve() not in ignored
        and not any(part.startswith(_HIDDEN) for part in file.relative_to(path).parts)
    ]


def _only_tables(files: Collection[Path]) -> bool:
    """Score files and notes gather beside the companies' folders; they do not make those one company."""
    return all(file.suffix.lower() in (".csv", ".xlsx", ".md") or "readme" in file.name.lower() for file in files)


def _name(path: Path) -> str:
    return (path.name if path.is_dir() else path.stem) or "Company"


def _shared_folder(paths: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath([path.parent for path in paths]))
    except ValueError:  # On different drives.
        return paths[0].parent
