"""Measures reading: the phrases of formats/, their highlights, the cases of faults/ and reported/, and speed."""

import argparse
import csv
import re
import time
import unicodedata
from pathlib import Path

import psutil

import citewell
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.reader import read_document, read_documents
from citewell.engine.documents.render import render_page
from citewell.engine.documents.types import Document


def words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower())) + " "


def manifest(folder: Path, only: str) -> list[dict[str, str]]:
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if re.search(only, row["file"])]


def check(folder: Path, row: dict[str, str]) -> tuple[bool, bool]:
    """Whether the phrase is whole on its page (in a workbook, in its row), and whether it is highlighted there."""
    path, password = folder / row["file"], row["password"] or None
    document = read_document(path, password)
    phrase = words(row["phrase"])
    if "!" in row["page"]:
        sheet, _, cell = row["page"].rpartition("!")
        pages = [page for page in document.pages if page.label == sheet]
        place = f"{sheet}, row {re.sub('[A-Z]', '', cell)}"
        cited = any(s.place == place and phrase in words(s.text) for block in document.blocks for s in block.sentences)
    else:
        pages, cited = [document.pages[int(number) - 1] for number in row["page"].split("-")], True
    whole = phrase in words(" ".join(page.text for page in pages))
    crosses = len(pages) == 1 or not any(phrase in words(page.text) for page in pages)
    leaked = bool(row["absent"]) and any(words(row["absent"]) in words(page.text) for page in document.pages)
    marked = any(render_page(path, page.number, row["phrase"], password=password).highlights for page in pages)
    return whole and cited and crosses and not leaked, marked


def measure_phrases(folder: Path, only: str) -> None:
    rows = manifest(folder, only)
    found = marked = 0
    for row in rows:
        try:
            is_found, is_marked = check(folder, row)
        except UnreadableDocument as error:
            print(error)
            continue
        found, marked = found + is_found, marked + is_marked
        if not (is_found and is_marked):
            print(
                f"{row['file']}: phrase {'found' if is_found else 'MISSED'}, {'' if is_marked else 'NOT '}highlighted"
            )
    print(f"Phrases whole and on their page: {found} of {len(rows)}. Highlighted: {marked} of {len(rows)}.")


def measure_cases(folder: Path, only: str, model: str | None) -> None:
    """With no model, the cases that are checked on the text as read; with one, those that ask a question."""

    def bare(text: str) -> str:
        return re.sub(r"[\s:|]", "", text.casefold())

    rows = [row for row in manifest(folder, only) if bool(row["question"]) == bool(model)]
    held = 0
    for row in rows:
        try:
            if model:
                answer = citewell.ask(row["question"], docs=[folder / row["file"]], model=model)
                text, cited = answer.text, "".join(source.file for source in answer.sources[:1])
            else:
                text, cited = " ".join(page.text for page in read_document(folder / row["file"]).pages), ""
        except UnreadableDocument as error:
            text, cited = "", error.reason
        holds = all(bare(phrase) in bare(text) for phrase in row["holds"].split(" | ")) and row["source"] in ("", cited)
        holds &= not (row["absent"] and bare(row["absent"]) in bare(text))
        held += holds
        if model or not holds:
            print(f"{row['case']}: {'holds' if holds else 'FAILS'}: {text[:200]!r} {cited}", flush=True)
    print(f"Cases of {folder.name}/ that hold, {'asked' if model else 'as read'}: {held} of {len(rows)}.")


def measure_speed(folder: Path) -> None:
    def processor_seconds() -> float:
        me = psutil.Process()
        return sum(sum(process.cpu_times()[:4]) for process in (me, *me.children()))

    began, used = time.perf_counter(), processor_seconds()
    documents = [result for _, result in read_documents(sorted(folder.iterdir())) if isinstance(result, Document)]
    seconds, used = time.perf_counter() - began, processor_seconds() - used
    pages = [page for document in documents for page in document.pages]
    scanned = sum(page.state == "scanned" for page in pages)
    print(
        f"{len(documents)} files, {len(pages):,} pages ({scanned} by OCR): {seconds:.1f} s, {used:.1f} s of CPU time."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds formats/, faults/, reported/ and qa/"
    )
    parser.add_argument("--part", choices=("phrases", "faults", "reported", "speed"), help="measure only this")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the manifest's files to check")
    parser.add_argument("--model", help="ask the cases' questions with this model, instead of checking the text")
    args = parser.parse_args()
    if args.part in (None, "speed"):
        measure_speed(args.data / "qa" / "reports" / "docs")
    if args.part in (None, "phrases"):
        measure_phrases(args.data / "formats", args.only)
    for part in ("faults", "reported"):
        if args.part in (None, part):
            measure_cases(args.data / part, args.only, args.model)


if __name__ == "__main__":
    main()
