"""Indexing against the stock pipeline, and how indexing and search grow with the library."""

import tempfile
import time
from pathlib import Path

from benchmarks import qa_sets
from benchmarks.stock import Stock
from citewell.engine.cli.common import settings_from
from citewell.engine.library.library import Library
from citewell.engine.settings import Settings
from citewell.models.loading import thread_count


def index(library: Library, folders: list[Path]) -> tuple[float, float]:
    """Seconds until it can be asked, and until it is fully embedded."""
    start = time.perf_counter()
    library.add(folders)
    askable = time.perf_counter() - start
    library.embed_pending()
    return askable, time.perf_counter() - start


def search_seconds(library: Library, questions: list[str]) -> float:
    library.search("warm")
    start = time.perf_counter()
    for question in questions:
        library.search(question)
    return (time.perf_counter() - start) / len(questions)


def against_stock(folder: Path, scratch: Path, settings: Settings) -> dict[str, float]:
    with Library(scratch / "ours", "ours", settings) as library:
        askable, embedded = index(library, [folder])
    stock = Stock(Path(), scratch / "stock", thread_count(settings.threads))
    start = time.perf_counter()
    stock.index(folder)
    return {"askable after s": askable, "embedded after s": embedded, "stock s": time.perf_counter() - start}


def growth(folder: Path, scratch: Path, settings: Settings, questions: list[str], copies: int) -> dict[str, float]:
    """The copies share their vectors, so embedding is paid once: compare the times until askable."""
    figures = {}
    with Library(scratch / "growing", "growing", settings) as library:
        folders = [scratch / f"copy-{number}" for number in range(copies)]
        for copy in folders:
            copy.mkdir()
            for file in folder.iterdir():
                (copy / file.name).symlink_to(file.resolve())
        total = 0.0
        # Each size gets questions of its own, since reranker scores are remembered.
        for size, new, asked in ((1, folders[:1], questions[0::2]), (copies, folders[1:], questions[1::2])):
            askable, embedded = index(library, new)
            total += askable
            figures |= {f"x{size} askable s": total, f"x{size} vectors s": embedded - askable}
            figures[f"x{size} search s"] = search_seconds(library, asked)
    return figures


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--copies", type=int, help="measure growth to this many copies, instead of the stock pipeline")
    args = parser.parse_args()
    folder, settings = qa_sets.documents(args.data, "reports"), settings_from(args)
    questions = [row.question for row in qa_sets.rows(args.data, "reports")]
    with tempfile.TemporaryDirectory() as scratch:
        if args.copies:
            figures = growth(folder, Path(scratch), settings, questions, args.copies)
        else:
            figures = against_stock(folder, Path(scratch), settings)
    for name, value in figures.items():
        print(f"{name}: {value:.2f}")


if __name__ == "__main__":
    main()
