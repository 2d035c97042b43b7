"""Measures OCR on clean pages: the text of a set's documents, set in three fonts and scanned at 300 dpi."""

import argparse
import html
import time
from pathlib import Path

import pymupdf
from rapidfuzz.distance import Levenshtein

from citewell.engine.documents.pdf.picture import read_picture

FONTS = ("serif", "sans-serif", "monospace")


def scan(text: str, font: str) -> bytes:
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_htmlbox((60, 60, 535, 780), f"<p style='font: 11px {font}'>{html.escape(text)}</p>")
        return bytes(page.get_pixmap(dpi=300, colorspace="gray").tobytes())


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds qa/")
    parser.add_argument("--set", default="latvian", help="the set in qa/ whose documents give the text")
    parser.add_argument("--page", type=int, default=1, help="the page to take from each of its first four documents")
    parser.add_argument("--words", type=int, default=200, help="how many words of that page")
    args = parser.parse_args()
    texts = []
    for path in sorted((args.data / "qa" / args.set / "docs").glob("*.pdf"))[:4]:
        with pymupdf.open(path) as pdf:
            texts.append(" ".join(pdf[args.page - 1].get_text().split()[: args.words]))
    for font in FONTS:
        began, wanted, got = time.process_time(), "", ""
        for text in texts:
            document = read_picture(scan(text, font))
            wanted, got = wanted + letters(text), got + letters(document.pages[0].text if document else "")
        edits = Levenshtein.editops(wanted, got)
        accented = [place for place, letter in enumerate(wanted) if not letter.isascii()]
        lost = len({edit.src_pos for edit in edits if edit.tag != "insert"}.intersection(accented))
        print(
            f"{font}: {1 - len(edits) / len(wanted):.2%} of {len(wanted):,} letters and digits right; "
            f"{lost} of {len(accented):,} accented ones wrong; {time.process_time() - began:.0f} s."
        )


if __name__ == "__main__":
    main()
