"""The scoreboard's table, on the screen and in docs/figures.md."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import numpy as np

from benchmarks.marking import GRADED
from benchmarks.sets import QuestionSet, question_sets

COLUMNS = (
    *("Set", "System", "Rows", "Right", "Wrong", "Withheld", "Right of given", "Right of sure"),
    *("Median s", "Worst s", "Tokens", "Right a minute"),
)
_SURE = 0.8


@dataclass(frozen=True)
class Marked:
    id: str
    conversation: str
    kind: str
    mark: float
    given: bool
    confidence: float | None
    seconds: float
    tokens: int


def lines(
    question_set: QuestionSet, system: str, rows: Sequence[Marked], before: Mapping[str, Marked]
) -> Iterator[list[str]]:
    """One for the set, and one for each of its groups. The last cell is the change from the run before."""
    groups = {f"{question_set.name}, {name}": kinds for name, kinds in question_set.groups.items()}
    for name, kinds in {question_set.name: None, **groups}.items():
        if chosen := [row for row in rows if kinds is None or row.kind in kinds]:
            yield [name, system, *_figures(chosen, question_set.scorer in GRADED), change(chosen, before)]


def change(rows: Sequence[Marked], before: Mapping[str, Marked]) -> str:
    """In points, on the rows that both runs had, with its 95% interval. A conversation is one draw."""
    gains: dict[str, list[float]] = {}
    for row in (row for row in rows if row.id in before):
        gains.setdefault(row.conversation, []).append(100 * (row.mark - before[row.id].mark))
    if not gains:
        return ""
    sums, counts = (np.array([measure(each) for each in gains.values()]) for measure in (sum, len))
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return f"{sums.sum() / counts.sum():+.0f} ({low:+.0f} to {high:+.0f})"


def table(header: Sequence[str], body: Sequence[Sequence[str]], aligned: bool = False) -> str:
    widths = [max(map(len, column)) * aligned for column in zip(header, *body, strict=True)]
    rule = ["-" * max(width, 3) for width in widths]
    return "\n".join(f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in (header, rule, *body))


def write_figures(page: Path, part: str, measured: Sequence[Sequence[str]], commit: str) -> None:
    """Replaces the lines that were measured now, in the table between the page's two marks for `part`."""
    text = page.read_text("utf-8")
    found = re.search(rf"(?s)<!-- {part} rows -->\n(.*?)<!-- end -->", text)
    assert found, f"{page} has no place for the {part} rows."
    old = [[cell.strip() for cell in line.split("|")[1:-1]] for line in found[1].splitlines()[2:]]
    kept = {(cells[0], cells[1]): cells for cells in [*old, *([*cells[:-1], commit] for cells in measured)]}
    order = list(question_sets())
    body = sorted(kept.values(), key=lambda cells: (order.index(cells[0].partition(",")[0]), *cells[:2]))
    written = table((*COLUMNS, "Commit"), body)
    page.write_text(f"{text[: found.start(1)]}{written}\n{text[found.end(1) :]}", "utf-8")


def _figures(rows: Sequence[Marked], graded: bool) -> list[str]:
    given, seconds = [row for row in rows if row.given], [row.seconds for row in rows]
    sure = [row for row in given if (row.confidence or 0) >= _SURE]
    withheld = sum(not row.given and not row.mark for row in rows)
    if graded:
        quality = [f"{100 * fmean(row.mark for row in rows):.1f}", "", str(withheld), "", ""]
    else:
        quality = [_share(rows), str(sum(not row.mark for row in given)), str(withheld), _share(given)]
        quality.append(f"{sum(row.mark for row in sure):.0f} of {len(sure)}" if sure else "")
    times = [f"{median(seconds):.1f}", f"{max(seconds):.0f}", f"{fmean(row.tokens for row in rows):.0f}"]
    rate = "" if graded else f"{60 * sum(row.mark for row in rows) / sum(seconds):.1f}"
    return [str(len(rows)), *quality, *times, rate]


def _share(rows: Sequence[Marked]) -> str:
    return f"{fmean(row.mark for row in rows):.0%}" if rows else ""
