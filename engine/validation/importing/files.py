"""Reads each kind of file that tests can be imported from."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.answer_keys import GIVEN_ANSWER, HEADER_DEPTH, candidates, squashed
from citewell.engine.spreadsheets.delimited import decode_text, read_csv_rows
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS
from citewell.engine.validation.importing.account import ANSWER, FOLLOWUP, QUESTION, Account, Raw
from citewell.engine.validation.importing.prose import from_prose, from_turns, is_customer
from citewell.engine.validation.tables import KNOWN
from citewell.engine.validation.types import ALTERNATIVES
from citewell.resources.messages import tr

_NAMES = {key: name for key, name in KNOWN.items() if name in {*INPUTS, *OPTIONAL, *OUTPUTS}}
# pandas writes NaN for an empty cell.
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda name: None if name == "NaN" else name)


def read_raw(path: Path, account: Account | None = None) -> list[Raw]:
    """Cells by column name. A row with an answer but no question is kept, to be reported."""
    account = account or Account()
    readers = {
        **dict.fromkeys((".csv", ".tsv"), lambda: _from_grid(read_csv_rows(path), path, account)),
        **dict.fromkeys((".json", ".jsonl"), lambda: _from_json(_parsed_json(path), account)),
        **dict.fromkeys((".txt", ".md"), lambda: _from_text(path, account)),
        **dict.fromkeys((".xlsx", ".xlsm"), lambda: _from_spreadsheet(path, account)),
        ".docx": lambda: _from_word(path, account),
    }
    if not path.is_file():
        raise InputError(tr("{path}: there is no such file. Check the path.", path=path))
    if path.suffix.lower() not in readers:
        raise InputError(
            tr("{path}: cannot be imported. Save it as one of: {readers}.", path=path, readers=", ".join(readers))
        )
    found = list(readers[path.suffix.lower()]())
    rows = [row for row in found if row.get(QUESTION) or row.get(ANSWER)]
    account.left_over += [" ".join(map(str, row.values())) for row in found if row and row not in rows]
    if not any(row.get(QUESTION) for row in rows):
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


def _how_named(headers: Iterable[str], names: Sequence[str]) -> str:
    read = [(header.strip(), name) for header, name in zip(headers, names, strict=True) if name]
    ours = "; ".join(f"{header!r} = {name}" for header, name in read if name in _NAMES.values())
    own = ", ".join(repr(header) for header, name in read if name not in _NAMES.values())
    text = tr("The columns were read as: {read}.", read=ours)
    return f"{text} {tr('Kept as your own, with no meaning to Citewell: {headers}.', headers=own)}" if own else text


def _header_of(grid: Sequence[Sequence[str]]) -> tuple[int, list[str]] | None:
    headed = [(at, names) for at, row in enumerate(grid[:HEADER_DEPTH]) if QUESTION in (names := _named(row))]
    return max(headed, key=lambda found: ANSWER in found[1], default=None)


def _from_grid(grid: Sequence[Sequence[str]], path: Path, account: Account) -> list[Raw]:
    grid = [row for row in grid if any(cell.strip() for cell in row)]
    if header := _header_of(grid):
        start, names = header
        if ANSWER not in names and GIVEN_ANSWER not in names:
            raise InputError(
                tr(
                    "{path}: has no column of answers among {grid}. Name one answer.",
                    path=path,
                    grid=", ".join(grid[start]),
                )
            )
        body = [row for row in grid[start + 1 :] if row != grid[start]]
        account.ways.append(_how_named(grid[start], names))
        account.left_over += [" ".join(row) for row in grid[:start]]
        account.left_over += [
            cell for row in body for name, cell in zip(names, row, strict=False) if cell.strip() and not name
        ]
    elif grid and max(map(len, grid)) == 2:
        names, body = [QUESTION, ANSWER], grid
        account.ways.append(tr("Read as two columns with no header: the question, then the answer."))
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


def _from_spreadsheet(path: Path, account: Account) -> list[Raw]:
    """Every visible sheet whose header names questions and answers or, if none does, the first that can be read."""
    reader, grids = Reader(Package.open(path)), {}
    for sheet in reader.sheets:
        rows = reader.rows(sheet).values()
        columns = sorted({column for cells in rows for column in cells})
        grids[sheet] = [[cells[at].text if at in cells else "" for at in columns] for cells in rows]
    headers = {sheet: header[1] for sheet, grid in grids.items() if (header := _header_of(grid))}
    fitting = [sheet for sheet, names in headers.items() if ANSWER in names and "result_score" not in names]
    fitting = [sheet for sheet in fitting if not reader.sheets[sheet].hidden]
    found: list[Raw] = []
    for sheet, grid in grids.items():
        rows_of_sheet = _from_grid(grid, path, account) if sheet in fitting or not (fitting or found) else []
        if grid and not rows_of_sheet:
            account.left_over.append(tr("sheet {sheet}", sheet=sheet))
        found += rows_of_sheet
    return found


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
    if (rows := list(_from_json(data, Account()))) and not any(ANSWER in row or GIVEN_ANSWER in row for row in rows):
        raise InputError(
            tr(
                "{path}: its questions have no answers among the keys {rows}. Name one answer.",
                path=path,
                rows=", ".join(rows[0]),
            )
        )
    return data


def _from_json(data: Any, account: Account) -> Iterator[Raw]:
    if isinstance(data, Mapping):
        row = dict(zip(_named(data), data.values(), strict=True))
        if isinstance(row.get(QUESTION), str) or isinstance(row.get(ANSWER), str):
            account.ways.append(_how_named(data, list(row)))
            flat = {name: value for name, value in row.items() if name in INPUTS or not isinstance(value, list | dict)}
            yield {name: _flattened(value) for name, value in flat.items()}
        elif data and all(key.rstrip().endswith("?") for key in data):
            account.ways.append(tr("Read as keys that ask, each with its answer as the value."))
            yield from ({QUESTION: question, ANSWER: _flattened(answer)} for question, answer in data.items())
        else:
            for key, value in data.items():
                for turn, found in enumerate(_from_json(value, account)):
                    yield found | ({FOLLOWUP: turn > 0} if key in ("turns", "conversation") else {})
    elif isinstance(data, list) and data and all(isinstance(item, Mapping) and "role" in item for item in data):
        account.ways.append(tr("Read as a chat's messages, by their roles."))
        spoken = [item for item in data if item["role"] not in ("system", "developer", "tool") and item.get("content")]
        yield from from_turns(
            ((is_customer(str(item["role"])), str(_flattened(item["content"]))) for item in spoken), account
        )
    elif isinstance(data, list):
        for item in data:
            if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str):
                yield {QUESTION: item[0], ANSWER: _flattened(item[1])}
            else:
                yield from _from_json(item, account)


def _flattened(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _flattened(value["text"]) if "text" in value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return ALTERNATIVES.join(dict.fromkeys(str(_flattened(item)) for item in value if item is not None))
    return value


def _from_word(path: Path, account: Account) -> list[Raw]:
    import docx

    def text_of(paragraph: Any) -> str:
        # Unlike python-docx's own text, this includes tracked insertions.
        parts = paragraph._p.xpath(".//w:t | .//w:br | .//w:r/w:tab")
        return "".join(part.text or "" if part.tag.endswith("}t") else str(part) for part in parts)

    def as_markdown(paragraph: Any) -> str:
        style, text = paragraph.style, text_of(paragraph)
        if text and (heading := re.fullmatch(r"Heading (\d)|Title", style.name or "")):
            return f"{'#' * (1 + int(heading[1] or 0))} {text}"
        is_item = paragraph._p.xpath("./w:pPr/w:numPr") or style.element.xpath("./w:pPr/w:numPr")
        return f"- {text}" if text and is_item else text

    try:
        document = docx.Document(str(path))
    except Exception as error:
        raise InputError(
            tr("{path}: is not a Word document, or is damaged. Save it again as .docx.", path=path)
        ) from error
    rows, lines = [], []
    for part in document.iter_inner_content():
        if not hasattr(part, "rows"):
            lines.append(as_markdown(part))
            continue
        grid = [["\n".join(map(text_of, cell.paragraphs)) for cell in row.cells] for row in part.rows]
        # A table under a question is part of its answer, unless its own header names questions.
        is_in_answer = any(line.endswith("?") for line in lines) and not _header_of(grid)
        if found := [] if is_in_answer else _from_grid(grid, path, account):
            rows += found
        else:
            lines += [f"- {', '.join(cells)}" for cells in grid]
    return rows + from_prose("\n".join(lines), account, labelled_only=bool(rows))


def _from_text(path: Path, account: Account) -> list[Raw]:
    text = decode_text(path.read_bytes())
    lines = [line for line in text.splitlines() if line.strip()]
    if sum(bool(re.search(r"[^:\s]\t", line)) for line in lines) > len(lines) / 2:
        return _from_grid([line.split("\t") for line in lines], path, account)
    return from_prose(text, account)
