"""The question sets that the benchmarks measure on."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import openpyxl

from citewell.engine.cli.common import add_common_options

SETS = ("wiki", "latvian", "followups", "reports", "explain")
RESULTS = Path(__file__).parent / "results"


@dataclass(frozen=True)
class Row:
    question: str
    follows_up: bool
    answers: tuple[str, ...]
    """Empty where the right response is to refuse."""
    file: str
    pages: frozenset[int]

    def is_on(self, file: str, page: int) -> bool:
        return file == self.file and page in self.pages


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds qa/")
    parser.add_argument("--sets", nargs="+", default=SETS)
    add_common_options(parser)
    return parser


def documents(data: Path, name: str) -> Path:
    return data / "qa" / name / "docs"


def rows(data: Path, name: str) -> Iterator[Row]:
    sheet = openpyxl.load_workbook(data / "qa" / name / "tests.xlsx")["tests"]
    header, *body = sheet.iter_rows(values_only=True)
    for values in body:
        cells = {key: "" if value is None else str(value) for key, value in zip(header, values, strict=True)}
        yield Row(
            cells["input_question"],
            cells["input_is_followup_question"].lower() in ("true", "1"),
            tuple(filter(None, cells["input_answer"].split(" | "))),
            cells["input_reference_doc_filename"],
            frozenset(int(page) for page in cells["input_reference_doc_page"].split(",") if page.strip()),
        )
