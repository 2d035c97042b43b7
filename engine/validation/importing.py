"""Raw questions and answers (CSV, JSON, text, Word, or a plain spreadsheet) read as rows of a test sheet."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, LOOSE, candidates, meaning_of, squashed
from citewell.engine.spreadsheets.delimited import decode_text, read_csv_rows
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS
from citewell.engine.validation.types import ALTERNATIVES
from citewell.resources.messages import tr

Raw = dict[str, Any]
_QUESTION, _ANSWER, _FOLLOWUP = "input_question", "input_answer", "input_is_followup_question"
_NAMES = {squashed(name): name for name in (*INPUTS, *OPTIONAL, *OUTPUTS)}
_UNLABELLED = ""
_LEFT_OVER = "text_after_the_answer"
"""Past an empty line, text may be a heading as well as more of the answer, so it is kept in a column of its own."""
# pandas writes NaN for an empty cell.
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda name: None if name == "NaN" else name)
_NUMBERING = re.compile(r"^(?:#+|[-*•]|\d{1,4}[.)])\s+")
_LABELLED = re.compile(r"\**([^\W\d][^\d:.)*]{0,30}?)\s*\d*\**\s*:\**\s*(.*)")


def read_raw(path: Path) -> list[Raw]:
    """Cells by column name. A row with an answer but no question is kept, to be reported."""
    readers = {
        **dict.fromkeys((".csv", ".tsv"), lambda: _from_grid(read_csv_rows(path), path)),
        **dict.fromkeys((".json", ".jsonl"), lambda: _from_json(_parsed_json(path))),
        **dict.fromkeys((".txt", ".md"), lambda: _from_text(decode_text(path.read_bytes()), path)),
        **dict.fromkeys((".xlsx", ".xlsm"), lambda: _from_spreadsheet(path)),
        ".docx": lambda: _from_word(path),
    }
    if not path.is_file():
        raise InputError(tr("{path}: there is no such file. Check the path.", path=path))
    if path.suffix.lower() not in readers:
        raise InputError(
            tr("{path}: cannot be imported. Save it as one of: {readers}.", path=path, readers=", ".join(readers))
        )
    rows = [row for row in readers[path.suffix.lower()]() if row.get(_QUESTION) or row.get(_ANSWER)]
    if not any(row.get(_QUESTION) for row in rows):
        raise InputError(
            tr(
                "{path}: no questions were found. Use columns or keys named question and answer, or lines that "
                "start with Q: and A:.",
                path=path,
            )
        )
    return rows


def _named(headers: Iterable[str]) -> list[str]:
    """Our column for each header that has one; the others stay as the user's own columns."""
    names = [_NAMES.get(squashed(header), header.strip()) for header in headers]
    for name, places in candidates(["" if name in _NAMES.values() else name for name in names]).items():
        if name not in names:
            names[places[0]] = name
    return names


def _from_grid(grid: Sequence[Sequence[str]], path: Path) -> list[Raw]:
    grid = [row for row in grid if any(cell.strip() for cell in row)]
    headed = [(at, names) for at, row in enumerate(grid[:HEADER_DEPTH]) if _QUESTION in (names := _named(row))]
    if headed:
        start, names = max(headed, key=lambda found: _ANSWER in found[1])
        if _ANSWER not in names:
            raise InputError(
                tr(
                    "{path}: has no column of answers among {grid}. Name one answer.",
                    path=path,
                    grid=", ".join(grid[start]),
                )
            )
        body = [row for row in grid[start + 1 :] if row != grid[start]]
    elif grid and max(map(len, grid)) == 2:
        names, body = [_QUESTION, _ANSWER], grid
    else:
        return []
    for row in body:
        if any(cell.strip() for cell in row[len(names) :]):
            raise InputError(
                tr(
                    "{path}: the row that starts {row!r} has more cells than the header. Quote them.",
                    path=path,
                    row=row[0][:40],
                )
            )
    return [{name: cell for name, cell in zip(names, row, strict=False) if name and cell.strip()} for row in body]


def _from_spreadsheet(path: Path) -> list[Raw]:
    reader = Reader(Package.open(path))
    for sheet in reader.sheets:
        rows = reader.rows(sheet).values()
        columns = sorted({column for cells in rows for column in cells})
        if found := _from_grid([[cells[at].text if at in cells else "" for at in columns] for cells in rows], path):
            return found
    return []


def _parsed_json(path: Path) -> Any:
    """One value, or one on each line."""
    text, values, position = decode_text(path.read_bytes()), [], 0
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = _JSON.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            tr(
                "{path}, line {lineno}: is not JSON ({msg}). Mend that line.",
                path=path,
                lineno=error.lineno,
                msg=error.msg,
            )
        ) from error
    data = values[0] if len(values) == 1 else values
    if (rows := list(_from_json(data))) and not any(_ANSWER in row for row in rows):
        raise InputError(
            tr(
                "{path}: its questions have no answers among the keys {rows}. Name one answer.",
                path=path,
                rows=", ".join(rows[0]),
            )
        )
    return data


def _from_json(data: Any) -> Iterator[Raw]:
    if isinstance(data, Mapping):
        row = dict(zip(_named(data), data.values(), strict=True))
        if isinstance(row.get(_QUESTION), str) or isinstance(row.get(_ANSWER), str):
            flat = {name: value for name, value in row.items() if name in INPUTS or not isinstance(value, list | dict)}
            yield {name: _flattened(value) for name, value in flat.items()}
        elif data and all(key.rstrip().endswith("?") for key in data):
            yield from ({_QUESTION: question, _ANSWER: _flattened(answer)} for question, answer in data.items())
        else:
            for key, value in data.items():
                for turn, found in enumerate(_from_json(value)):
                    yield found | ({_FOLLOWUP: turn > 0} if key in ("turns", "conversation") else {})
    elif isinstance(data, list):
        for item in data:
            if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str):
                yield {_QUESTION: item[0], _ANSWER: _flattened(item[1])}
            else:
                yield from _from_json(item)


def _flattened(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _flattened(value["text"]) if "text" in value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return ALTERNATIVES.join(dict.fromkeys(str(_flattened(item)) for item in value if item is not None))
    return value


def _from_word(path: Path) -> list[Raw]:
    import docx

    def text_of(paragraph: Any) -> str:
        # Unlike python-docx's own text, this includes tracked insertions.
        parts = paragraph.xpath(".//w:t | .//w:br | .//w:r/w:tab")
        return "".join(part.text or "" if part.tag.endswith("}t") else str(part) for part in parts)

    try:
        document = docx.Document(str(path))
    except Exception as error:
        raise InputError(
            tr("{path}: is not a Word document, or is damaged. Save it again as .docx.", path=path)
        ) from error
    rows: list[Raw] = []
    for table in document.tables:
        grid = [["\n".join(text_of(each._p) for each in cell.paragraphs) for cell in row.cells] for row in table.rows]
        rows += _from_grid(grid, path)
    prose = "\n".join(text_of(paragraph._p) for paragraph in document.paragraphs)
    return rows + _from_text(prose, path, labelled_only=bool(rows))


def _from_text(text: str, path: Path, *, labelled_only: bool = False) -> list[Raw]:
    if re.search(r"(?m)^\s*Q\d*[.)]\s", text):
        text = re.sub(r"(?m)^\s*([QA]\d*)[.)]\s", r"\1: ", text)
    # Only a question loses its number: an answer may well start "1870. gadā".
    stripped = ((line.strip(), _NUMBERING.sub("", line.strip())) for line in text.splitlines())
    lines = [bare if "?" in bare or _label(bare)[0] else line for line, bare in stripped]
    if any(_label(line)[0] == _QUESTION for line in lines):
        return _from_labelled(lines)
    if labelled_only:
        return []
    if sum("\t" in line for line in lines) > sum(map(bool, lines)) / 2:
        return _from_grid([line.split("\t") for line in text.splitlines()], path)
    # With no labels, a question is known by its mark, and what follows it is its answer.
    marked = []
    for line in lines:
        question, mark, rest = line.strip("*").partition("?")
        is_question = mark and not _label(line)[0] and not rest[:1].isalnum()
        marked += [f"Q: {question}?", rest.lstrip(" *-–—:|")] if is_question else [line]
    return _from_labelled(marked)


def _from_labelled(lines: Iterable[str]) -> list[Raw]:
    rows: list[Raw] = []
    field = ""
    for line in lines:
        label, text = _label(line)
        if label == _QUESTION:
            rows.append({})
        if not rows:
            continue
        row = rows[-1]
        if label:
            # Text between a question and its labelled answer belongs to the question.
            if label == _ANSWER and (between := row.pop(_UNLABELLED, "")):
                row[_QUESTION] += f"\n{between}"
            field, row[label] = label, ALTERNATIVES.join(filter(None, (row.get(label), text)))
        elif text:
            field = _UNLABELLED if field == _QUESTION and row[field] else field or _LEFT_OVER
            row[field] = f"{row.get(field, '')}\n{text}".strip()
        elif field != _QUESTION and row.get(field):
            field = ""
    return [{_ANSWER if name == _UNLABELLED else name: text for name, text in row.items()} for row in rows]


def _label(line: str) -> tuple[str, str]:
    """Our column and the rest of the line, for a line like "Q1: ..." or "Atbilde: ..."."""
    match = _LABELLED.fullmatch(line)
    name, rank = (match and meaning_of(match[1])) or ("", LOOSE)
    if match and rank > LOOSE and name != "test_id":
        return name, match[2]
    return "", line
