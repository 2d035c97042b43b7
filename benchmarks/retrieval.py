"""How often the right page is the first hit, and among the first five. Follow-ups see the earlier questions only."""

import time
from collections.abc import Iterable

from benchmarks import qa_sets
from citewell.engine.cli.common import settings_from
from citewell.engine.evidence.gathering import find_passages
from citewell.engine.evidence.types import Turn
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library


def ranks(library: Library, rows: Iterable[qa_sets.Row]) -> list[int]:
    """Of the right page, for each answerable row; 99 when it is not in the first ten hits."""
    found: list[int] = []
    history: list[Turn] = []
    for row in rows:
        history = history if row.follows_up else []
        if row.answers:
            hits = find_passages(row.question, library, history)
            found.append(next((rank for rank, hit in enumerate(hits, 1) if row.is_on(hit.file, hit.page)), 99))
        history.append(Turn(row.question))
    return found


def main() -> None:
    args = qa_sets.parser_for(__doc__).parse_args()
    for name in args.sets:
        with open_library(settings_from(args), docs=[qa_sets.documents(args.data, name)]) as library:
            start = time.perf_counter()
            found = ranks(library, qa_sets.rows(args.data, name))
        first, top_five = (100 * sum(rank <= limit for rank in found) / len(found) for limit in (1, 5))
        seconds = (time.perf_counter() - start) / len(found)
        print(
            f"{name}: first {first:.1f}%, top five {top_five:.1f}% of {len(found)} rows; {seconds:.2f} s a search",
            flush=True,
        )


if __name__ == "__main__":
    main()
