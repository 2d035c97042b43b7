"""Indexing against the peer, and how indexing and search grow with the library."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import peer, sets
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import settings_from
from citewell.engine.library.api import open_library
from citewell.engine.library.library import DATABASE, Library


def against_peer(folder: Path, settings: Settings) -> dict[str, float]:
    """Both start from nothing. Our times include loading the embedder; the peer's does not."""
    with open_library(settings, docs=[folder], embed=False) as earlier:
        shutil.rmtree(earlier.folder)
    start = time.perf_counter()
    with open_library(settings, docs=[folder], embed=False) as library:
        figures = {"askable after s": time.perf_counter() - start}
        library.embed_pending()
        figures["embedded after s"] = time.perf_counter() - start
    shutil.rmtree(peer.index_folder(folder), ignore_errors=True)
    with peer.running(folder, settings) as other:
        return {**figures, "peer s": other.indexing_seconds}


def growth(folder: Path, settings: Settings, questions: list[str], copies: int) -> dict[str, float]:
    """Everything but the embedder itself, whose cost is the same for every passage: its vectors are lent."""
    figures: dict[str, float] = {}
    seconds = 0.0
    with (
        open_library(settings, docs=[folder]) as embedded,
        tempfile.TemporaryDirectory() as scratch,
        Library(Path(scratch, "library"), "growing", settings) as library,
    ):
        folders = [shutil.copytree(folder, Path(scratch, f"copy-{number}")) for number in range(copies)]
        # Each size gets questions of its own, since reranker scores are remembered.
        for size, new, asked in ((1, folders[:1], questions[0::2]), (copies, folders[1:], questions[1::2])):
            start = time.perf_counter()
            library.add(new)
            with closing(sqlite3.connect(library.folder / DATABASE, isolation_level=None)) as database:
                database.execute("ATTACH ? AS lender", (str(embedded.folder / DATABASE),))
                database.execute("INSERT OR IGNORE INTO vectors SELECT * FROM lender.vectors")
            library.embed_pending()
            seconds += time.perf_counter() - start
            figures |= {f"x{size} indexing s": seconds, f"x{size} search s": search_seconds(library, asked)}
    return figures


def search_seconds(library: Library, questions: list[str]) -> float:
    library.search("warm")
    start = time.perf_counter()
    for question in questions:
        library.search(question)
    return (time.perf_counter() - start) / len(questions)


def main() -> None:
    parser = sets.parser_for(__doc__)
    parser.add_argument("--copies", type=int, help="measure growth to this many copies, instead of the peer")
    args = parser.parse_args()
    folder, settings = args.data / "qa" / "reports" / "docs", settings_from(args)
    questions = sets.open_questions(args.data, "reports")
    figures = growth(folder, settings, questions, args.copies) if args.copies else against_peer(folder, settings)
    for name, value in figures.items():
        print(f"{name}: {value:.2f}")


if __name__ == "__main__":
    main()
