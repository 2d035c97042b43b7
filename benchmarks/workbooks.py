"""Checks that validation leaves workbooks whole, scales with their size, and reuses what it can.

python -m benchmarks.workbooks --data ../shared/data formats
python -m benchmarks.workbooks --data ../shared/data rescore --model smollm3-3b
python -m benchmarks.workbooks --data ../shared/data reuse --model smollm3-3b --set wiki --rows 100
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from benchmarks.processes import run_module
from citewell.engine.spreadsheets.package import Package
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.types import TestCase
from citewell.models.paths import models_folder

RESULTS = Path(__file__).parent / "results"
LISTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}


def run_validate(book: Path, home: Path, *options: str | Path) -> dict[str, Any]:
    """The whole command in a new process, start-up included."""
    environment = {**os.environ, "CITEWELL_HOME": str(home), "CITEWELL_MODELS": str(models_folder())}
    finished = run_module(["citewell", "validate", book, "--json", *options], environment)
    result = json.loads(finished.output)
    if "error" in result:
        raise SystemExit(result["error"])
    facts = {name: result[name] for name in ("score", "scored", "reused", "sheet")}
    return facts | {"seconds": round(finished.seconds, 2), "peak_mb": round(finished.peak_mb)}


def parts(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def formats(args: argparse.Namespace, scratch: Path) -> list[dict[str, Any]]:
    """Each workbook is given a test sheet and two runs, so that the summary is also replaced once."""
    rows = [
        {"input_question": "Why?", "output_answer": "I cannot answer."},
        {"input_question": "How?", "input_answer": "So"},
    ]
    originals, sheets = sorted((args.data / "formats").glob("*.xls[xm]")), {}
    for original in originals:
        book = Path(shutil.copyfile(original, scratch / original.name))
        append_cases(book, [TestCase("", row["input_question"], cells=row) for row in rows])
        sheets[book.name] = [run_validate(book, scratch / "home", "--rescore")["sheet"] for _ in range(2)]
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", str(scratch / "opened")]
    subprocess.run([*convert, *(str(scratch / name) for name in sheets)], check=True, capture_output=True)
    results = []
    for original in originals:
        before, after = parts(original), parts(scratch / original.name)
        opened = scratch / "opened" / f"{original.stem}.xlsx"
        expected = {*Package.open(original).sheet_names(), *sheets[original.name]}
        results.append(
            {
                "file": original.name,
                "parts": len(before),
                "changed_other_than_lists": sorted(
                    name for name in before.keys() - LISTS if before[name] != after.get(name)
                ),
                "opens_in_libreoffice": opened.exists() and expected <= set(Package.open(opened).sheet_names()),
            }
        )
    return results


def rescore(args: argparse.Namespace, scratch: Path) -> list[dict[str, Any]]:
    """With --no-models the answers are left empty, so that only the handling of rows and sheets is timed."""
    pairs = [json.loads(line) for line in (args.data / "judge" / "dev.jsonl").read_text("utf-8").splitlines()]
    results = []
    for size in (300, 3000):
        book = scratch / f"{size}.xlsx"
        cases = []
        for number, pair in enumerate(pairs[:: len(pairs) // size][:size]):
            given = None if args.no_models else pair["candidate"]
            cases.append(
                TestCase(
                    "",
                    f"{number}. {pair['question']}",
                    tuple(pair["reference"]),
                    cells={"output_answer": given, "output_quote": pair["candidate"]},
                )
            )
        append_cases(book, cases)
        results.append(run_validate(book, scratch / f"home-{size}", "--rescore", "--model", args.model))
    return results


def reuse(args: argparse.Namespace, scratch: Path) -> list[dict[str, Any]]:
    """The documents are indexed beforehand, so the first run's time is that of answering and judging alone."""
    folder = args.data / "qa" / args.set
    cases = read_cases(folder / "tests.xlsx")[: args.rows]
    append_cases(scratch / "index.xlsx", [TestCase("", "Index the documents.")])
    append_cases(scratch / "tests.xlsx", cases)
    options = ("--docs", folder / "docs", "--model", args.model)
    run_validate(scratch / "index.xlsx", scratch / "home", *options, "--retrieval-only")
    return [run_validate(scratch / "tests.xlsx", scratch / "home", *options) for _ in range(2)]


def main() -> None:
    checks = {"formats": formats, "rescore": rescore, "reuse": reuse}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--set", default="wiki", help="reuse: the question-answering set")
    parser.add_argument("--rows", type=int, default=100, help="reuse: how many of its rows")
    parser.add_argument("--no-models", action="store_true", help="rescore: leave the judge and the encoders out")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = checks[args.check](args, Path(scratch))
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"workbooks-{args.check}.json").write_text(json.dumps(results, indent=1))
    print(*map(json.dumps, results), sep="\n")


if __name__ == "__main__":
    main()
