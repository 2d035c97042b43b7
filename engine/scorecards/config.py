"""Reads chitchat's config.ini. No message repeats a line of it, since one line holds an API key."""

import configparser
import os
import re
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr

_QUOTED = r"""r?(?:"[^"\n]*"|'[^'\n]*'|[“„][^”“\n]*[”“]|‘[^’\n]*’)"""
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)[#;].*")
_API_LINE = re.compile(r"(openai_api_key|model_engine)\b", re.IGNORECASE)
_OPENS_LIST = re.compile(r"\w+\s*[=:]\s*\[")
_KEYS = ("candidate_files", "question_file", "answer_file", "score_file")


@dataclass(frozen=True)
class Config:
    candidate_files: tuple[Path, ...]
    question_file: Path
    answer_file: Path | None
    score_file: Path | None
    notices: tuple[str, ...]


def read_config(path: Path) -> Config:
    if not path.is_file():
        raise InputError(tr("{path}: there is no such file. Check the path.", path=path))
    sections = _sections(path)
    if "files" not in sections:
        raise InputError(tr("{path}: has no [files] section. Add it, with {names}.", path=path, names=", ".join(_KEYS)))
    files = sections["files"]
    named = {key: _paths(files.get(key, ""), f"{path}: {key}") for key in _KEYS}
    for key, paths in named.items():
        if not paths and key in _KEYS[:2]:
            raise InputError(
                tr(
                    "{path}: {key} is missing or empty in [files]. Give it, with each path in quotes.",
                    path=path,
                    key=key,
                )
            )
        if len(paths) > 1 and key != "candidate_files":
            raise InputError(tr("{path}: {key} names {count} files. Keep one.", path=path, key=key, count=len(paths)))

    notices = [
        tr("{name}: {key} is not set, so that file is not written.", name=path.name, key=key)
        for key in _KEYS
        if not named[key]
    ]
    if "api" in sections:
        notices.insert(
            0, tr("{name}: the [API] section is not used. The local model answers, and no key is sent.", name=path.name)
        )
    base = _base_folder(path, [*named["question_file"], *named["candidate_files"]])
    if base != Path():
        notices.append(
            tr(
                "{name}: its files are not in the working folder, so paths were taken from {base}.",
                name=path.name,
                base=base,
            )
        )
    for key in _KEYS[:2]:
        for missing in (each for each in named[key] if not (base / each).exists()):
            raise InputError(
                tr(
                    "{path}: {key} names {missing}, which does not exist. Mend the path; it is taken from the working "
                    "folder, {other_path}.",
                    path=path,
                    key=key,
                    missing=missing,
                    other_path=Path.cwd(),
                )
            )
    documents, [questions], answers, scores = ([base / each for each in named[key]] for key in _KEYS)
    return Config(tuple(documents), questions, next(iter(answers), None), next(iter(scores), None), tuple(notices))


def _sections(path: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string("\n".join(_plain_lines(path)))
    except (configparser.DuplicateOptionError, configparser.DuplicateSectionError) as error:
        raise InputError(
            tr("{path}, line {line}: repeats an earlier key or section. Keep one.", path=path, line=error.lineno)
        ) from None
    except configparser.MissingSectionHeaderError as error:
        raise InputError(
            tr("{path}, line {line}: comes before any section. Put [files] above it.", path=path, line=error.lineno)
        ) from None
    except configparser.ParsingError as error:
        raise InputError(
            tr("{path}, line {errors}: is not key = value. Mend or remove it.", path=path, errors=error.errors[0][0])
        ) from None
    return {name.strip().lower(): dict(parser[name]) for name in parser.sections()}


def _plain_lines(path: Path) -> list[str]:
    """The lines without comments, indents or the API's values, and each list joined on its first line."""
    lines: list[str] = []
    open_list = None
    for written in decode_text(path.read_bytes()).splitlines():
        line = _COMMENT.sub(lambda match: match[1] or "", written.replace("\xa0", " ")).strip()
        if _API_LINE.match(line):
            line = ""
        if open_list is not None:
            lines[open_list] += f" {line}"
            lines.append("")
        else:
            open_list = len(lines) if _OPENS_LIST.match(line) else None
            lines.append(line)
        if "]" in re.sub(_QUOTED, "", line):
            open_list = None
    if open_list is not None:
        raise InputError(
            tr("{path}, line {open_list}: the list is never closed. End it with ].", path=path, open_list=open_list + 1)
        )
    return lines


def _paths(value: str, place: str) -> list[Path]:
    quoted = re.findall(_QUOTED, value)
    rest = re.sub(_QUOTED, "", value).strip("[], \t")
    if not rest:
        return [_as_path(text) for each in quoted if (text := each.removeprefix("r")[1:-1].strip())]
    if quoted or value.startswith("[") or re.search('["“”]', value):
        raise InputError(
            tr('{place} has text outside quotes. Write each path as "folder/file.pdf", and a list in [ ].', place=place)
        )
    return [_as_path(value)]


def _as_path(text: str) -> Path:
    """Backslashes part folders, doubled or not: they are never escapes."""
    return Path(text if os.name == "nt" else text.replace("\\", "/")).expanduser()


def _base_folder(config: Path, inputs: list[Path]) -> Path:
    """The working folder, as in chitchat. The window has none that means much, so the config's own is tried too."""
    beside = config.resolve().parent
    folders = (Path(), beside, beside.parent)
    return next((folder for folder in folders if all((folder / each).exists() for each in inputs)), Path())
