"""Measures reading: the phrases of a manifest, their highlights, and the speed on a folder of reports."""

import argparse
import csv
import re
import time
import unicodedata
from pathlib import Path

import psutil

from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.reader import read_document, read_documents
from citewell.engine.documents.render import render_page
from citewell.engine.documents.types import Document


def words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower())) + " "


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
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if re.search(only, row["file"])]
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
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds formats/ and qa/")
    parser.add_argument("--part", choices=("phrases", "speed"), help="measure only this")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the manifest's files to check")
    args = parser.parse_args()
    if args.part != "phrases":
        measure_speed(args.data / "qa" / "reports" / "docs")
    if args.part != "speed":
        measure_phrases(args.data / "formats", args.only)


if __name__ == "__main__":
    main()
