"""Generates questions from a set's documents, and lists them for reading beside an independent check.

python -m benchmarks.generation --data ../shared/data --model smollm2-1.7b --count 30
"""

import argparse
import time
from pathlib import Path

from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.sentences import split_sentences
from citewell.engine.language import content_stems
from citewell.engine.runtime import load_reader
from citewell.engine.validation.generation.api import generate
from citewell.engine.validation.generation.questions import agree

RESULTS = Path(__file__).parent / "results" / "generation"
SENTENCES_READ = 5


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
    reader, confirmed = load_reader(settings), 0
    assert reader, "The check needs the reader setting."
    documents = {file: read_document(docs / file) for file in {case.files[0] for case in written.cases}}
    for case in written.cases:
        page = documents[case.files[0]].pages[case.pages[0] - 1].text
        text = nearest_sentences(case.question, page)
        [span] = reader.extract([(case.question, text)])
        found = text[span.start : span.end]
        confirmed += (same := agree(case.question, case.answers[0], found))
        print(f"{'+' if same else '-'} {case.question} | {case.answers[0]} | the reader found: {found}")
    print(f"An extractive reader, given the question and its page, finds the same answer for {confirmed}.")


def nearest_sentences(question: str, page: str) -> str:
    """A page is longer than the reader reads."""
    asked = set(content_stems(question))
    ranked = sorted(split_sentences(page), key=lambda sentence: -len(asked.intersection(content_stems(sentence))))
    return " ".join(ranked[:SENTENCES_READ])


if __name__ == "__main__":
    main()
