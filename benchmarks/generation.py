"""Generates questions from a set's documents, and lists each beside its page's nearest sentence, to be read.

python -m benchmarks.generation --data ../shared/data --model smollm3-3b --count 30
"""

import argparse
import time
from pathlib import Path

from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.documents.reader import read_document
from citewell.engine.text.language import content_stems
from citewell.engine.text.sentences import split_sentences
from citewell.engine.validation.generation.api import generate

RESULTS = Path(__file__).parent / "results" / "generation"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--qa-set", default="wiki")
    parser.add_argument("--count", type=int, default=30)
    add_common_options(parser)
    args = parser.parse_args()
    settings, docs, book = settings_from(args), args.data / "qa" / args.qa_set / "docs", RESULTS / "questions.xlsx"
    book.unlink(missing_ok=True)
    started = time.perf_counter()
    written = generate(
        book, docs=[docs], kinds=["from_document"], count=args.count, settings=settings, job=console_job()
    )
    print(f"{len(written.cases)} rows in {time.perf_counter() - started:.0f} s; dropped: {dict(written.dropped)}")
    documents = {file: read_document(docs / file) for file in {case.files[0] for case in written.cases}}
    for number, case in enumerate(written.cases, 1):
        print(f"{number}. {case.question} | {case.answers[0]} | {case.files[0]}, page {case.pages[0]}")
        asked = set(content_stems(f"{case.question} {case.answers[0]}"))
        sentences = split_sentences(documents[case.files[0]].pages[case.pages[0] - 1].text)
        print(f"   {max(sentences, key=lambda sentence: len(asked.intersection(content_stems(sentence))))}")


if __name__ == "__main__":
    main()
