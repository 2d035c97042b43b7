"""Reads the rows of the sets that sets.toml names, and parts them into open and sealed."""

import argparse
import csv
import json
import tomllib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl

from citewell.engine.cli.common import add_common_options

HERE = Path(__file__).parent
RESULTS = HERE / "results"
_SEALED = HERE / "data" / "sealed"


@dataclass(frozen=True)
class Row:
    id: str
    question: str
    docs: Path
    """The file or folder to load as its library."""
    answers: tuple[str, ...]
    """Those that are accepted. Empty where the right reply is a refusal."""
    kind: str = ""
    document: str = ""
    """Rows of one document are all open or all sealed."""
    follows: str = ""
    """The id of the turn before it."""
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The row as its file has it, for the scorer."""


@dataclass(frozen=True)
class QuestionSet:
    name: str
    folder: str
    layout: str
    scorer: str
    job: str = "ask"
    sealed: str = ""
    quick: bool = False
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def rows(self, data: Path, sealed: bool) -> list[Row]:
        folder = _SEALED / Path(self.folder).name if sealed and self.sealed == "own" else data / self.folder
        if not folder.is_dir() or (sealed and not self.sealed):
            return []
        rows = list(_LAYOUTS[self.layout](folder))
        if self.sealed != "half":
            return rows
        files = sorted(path.name for path in (folder / "docs").iterdir())
        return [row for row in rows if _is_sealed(row.document, files) == sealed]


def question_sets() -> dict[str, QuestionSet]:
    declared = tomllib.loads((HERE / "sets.toml").read_text("utf-8"))
    return {name: QuestionSet(name, **fields) for name, fields in declared.items()}


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """With the options that every benchmark on these sets takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared" / "data", help="holds qa/ and the rest")
    add_common_options(parser)
    parser.set_defaults(model="smollm3-3b")
    return parser


def open_questions(data: Path, name: str) -> list[str]:
    return [row.question for row in question_sets()[name].rows(data, sealed=False)]


def conversations(rows: Sequence[Row]) -> list[list[Row]]:
    of_row: dict[str, list[Row]] = {}
    for row in rows:
        of_row[row.id] = of_row.get(row.follows, [])
        of_row[row.id].append(row)
    return [of_row[row.id] for row in rows if row.follows not in of_row]


def sample(rows: Sequence[Row], count: int, by_document: bool = False) -> list[Row]:
    """Whole conversations or documents until there are `count` rows. A larger sample holds every smaller one."""
    chosen: set[str] = set()
    documents = ([row for row in rows if row.docs == docs] for docs in dict.fromkeys(row.docs for row in rows))
    for turns in sorted(
        documents if by_document else conversations(rows), key=lambda turns: zlib.crc32(turns[0].id.encode())
    ):
        if len(chosen) < count:
            chosen.update(row.id for row in turns)
    return [row for row in rows if row.id in chosen]


def _is_sealed(document: str, files: Sequence[str]) -> bool:
    """A question whose document is not in the library goes by a hash of that document's name."""
    return bool((files.index(document) if document in files else zlib.crc32(document.encode())) % 2)


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _alternatives(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split(" | ")))


def _validation_rows(folder: Path, records: Sequence[dict[str, str]]) -> Iterator[Row]:
    for before, cells in zip([{}, *records], records, strict=False):
        follows = before["test_id"] if cells["input_is_followup_question"].lower() in ("true", "1") else ""
        question, answers = cells["input_question"], _alternatives(cells["input_answer"])
        yield Row(cells["test_id"], question, folder / "docs", answers, cells["kind"], cells["file"], follows, cells)


def _workbook(folder: Path) -> Iterator[Row]:
    header, *body = openpyxl.load_workbook(folder / "tests.xlsx")["tests"].iter_rows(values_only=True)
    records = [{key: "" if cell is None else str(cell) for key, cell in zip(header, row, strict=True)} for row in body]
    origins = {each["test_id"]: each for each in _table(folder / "origin.csv")}
    # A row to refuse names no file, but it shares its source with rows that do.
    sources = [origins[cells["test_id"]]["origin"].partition(" / ")[0] for cells in records]
    files = [cells["input_reference_doc_filename"] for cells in records]
    file_of = {source: file for source, file in zip(sources, files, strict=True) if file}
    for cells, source, file in zip(records, sources, files, strict=True):
        cells.update(kind=origins[cells["test_id"]]["kind"], file=file or file_of.get(source, source))
    return _validation_rows(folder, records)


def _support(folder: Path) -> Iterator[Row]:
    records = _table(folder / "questions.csv")
    for cells in records:
        kind = cells["input_language"] if cells["must"] else "unanswerable"
        cells.update(kind=kind, file="", input_answer=cells["input_answer"] if cells["must"] else "")
    return _validation_rows(folder, records)


def _everyday(folder: Path) -> Iterator[Row]:
    """A follow-up counts with the kind of question that it follows."""
    kinds: dict[str, str] = {}
    for cells in _table(folder / "questions.csv"):
        kind = kinds[cells["id"]] = kinds[cells["follows"]] if cells["kind"] == "follow-up" else cells["kind"]
        docs, answers = folder / "docs" / cells["library"], _alternatives(cells["answer"])
        yield Row(cells["id"], cells["question"], docs, answers, kind, cells["library"], cells["follows"], cells)


def _questionnaire(folder: Path) -> Iterator[Row]:
    questions = {each["code"]: each["question"] for each in _table(folder / "questions.csv")}
    for cells in _table(folder / "expected.csv"):
        company, code, expected = cells["company"], cells["code"], cells["expected"]
        yield Row(f"{company} {code}", questions[code], folder / "docs" / company, (expected,), expected, company)


def _grid(folder: Path) -> Iterator[Row]:
    for cells in _table(folder / "grid.csv"):
        file, answers = cells["file"], _alternatives(cells["answer"])
        yield Row(f"{file} {cells['field']}", cells["question"], folder / "docs" / file, answers, cells["kind"], file)


def _manifest(folder: Path) -> Iterator[Row]:
    """Rows with no question check reading alone; benchmarks/reading.py has those."""
    for number, cells in enumerate(_table(folder / "manifest.csv")):
        if cells["question"]:
            answers = _alternatives(cells.get("answer") or cells["holds"])
            yield Row(f"{number} {cells['case']}", cells["question"], folder / cells["file"], answers, cells=cells)


def _key_points(folder: Path) -> Iterator[Row]:
    points = _table(folder / "points.csv")
    for file in dict.fromkeys(each["file"] for each in points):
        yield Row(file, "", folder / "docs" / file, tuple(each["must"] for each in points if each["file"] == file))


def _articles(folder: Path) -> Iterator[Row]:
    for abstract in sorted(folder.glob("*.abstract.txt")):
        name = abstract.name.replace(".abstract", "")
        yield Row(name, "", folder / name, (abstract.read_text("utf-8"),))


def _tasks(folder: Path) -> Iterator[Row]:
    for path in sorted(folder.glob("*.jsonl")):
        for number, task in enumerate(map(json.loads, path.read_text("utf-8").splitlines())):
            yield Row(f"{path.stem} {number}", task["input"], path, (task["answer"],), path.stem)


_LAYOUTS = {
    layout.__name__.lstrip("_"): layout
    for layout in (_workbook, _support, _everyday, _questionnaire, _grid, _manifest, _key_points, _articles, _tasks)
}
