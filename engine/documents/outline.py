"""Gives each block its heading path, from the headings' levels and from the numbers of clauses.

Contracts seldom set their headings apart: a title runs into its text, or looks like any other line.
Their numbers still say what lies in what.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citewell.engine.documents.clauses import Clause, clause_at
from citewell.engine.documents.types import BlockKind
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed

_LONGEST_TITLE, _LOOK_AHEAD = 80, 40


@dataclass(frozen=True)
class Entry:
    """A block, as far as the outline is concerned."""

    kind: BlockKind
    opening: str = ""
    """How its text starts. A heading with none only closes sections."""
    level: float = math.inf
    """A heading closes the sections whose level is the same or deeper (larger)."""


@dataclass(frozen=True)
class _Section:
    name: str
    """Empty for a clause with no title, which the path leaves out."""
    level: float
    clause: Clause | None = None


def outline(entries: Sequence[Entry]) -> Iterator[tuple[BlockKind, list[str]]]:
    """Each entry's kind, which is "heading" for a clause's title on a line of its own, and its path."""
    clauses = [clause_at(entry.opening) if entry.kind in ("body", "heading") else None for entry in entries]
    sections: list[_Section] = []
    numbered: list[_Section] = []  # As they were at the last clause.
    for index, (entry, clause) in enumerate(zip(entries, clauses, strict=True)):
        kind, before = entry.kind, clauses[index - 1] if index else None
        after = clauses[index + 1] if index + 1 < len(entries) else None
        if clause and (kind == "heading" or _is_clause(clause, after, sections)):
            sections, sibling = _around(clause, entry, sections, numbered)
            level = sibling.level if sibling and kind == "body" else entry.level
            if kind == "body" and _stands_as_heading(entries[index : index + 2], clause, before, after):
                kind = "heading"
            # "Limitation of liability." could be a sentence, so it counts only among clauses that have titles.
            titled = clause.capitalised or (clause.title and sibling and sibling.name)
            name = entry.opening if kind == "heading" else clause.label if titled and not clause.is_whole else ""
            numbered = sections = [*sections, _Section(name, level, clause)]
        elif _completes(entry, before) and sections and sections[-1].clause is before:
            kind, name = "heading", f"{sections[-1].name} {entry.opening}"
            numbered = sections = [*sections[:-1], replace(sections[-1], name=name)]
        elif kind == "heading" and entry.opening:
            ahead = slice(index + 1, index + _LOOK_AHEAD)
            kept = _unfinished(sections, entries[ahead], clauses[ahead])
            sections = [*kept, *_above(entry.level, sections[len(kept) :]), _Section(entry.opening, entry.level)]
        elif kind == "heading":
            numbered = sections = _above(entry.level, sections)
        yield kind, [section.name for section in sections if section.name]


def _unfinished(sections: list[_Section], entries: Sequence[Entry], clauses: list[Clause | None]) -> list[_Section]:
    """The sections down to a clause whose sequence goes on later. A bold line inside that, such as a name, ends none.

    A heading that stands right above the next clause heads that one instead.
    """
    at, following = next(
        ((at, clause) for at, clause in enumerate(clauses) if clause and not clause.is_bare), (0, None)
    )
    if not following or not at or entries[at - 1].kind == "heading":
        return []
    depth = max((at for at, section in enumerate(sections, 1) if section.clause), default=0)
    goes_on = any(
        section.clause and (following.steps_from(section.clause) == 1 or following.lies_in(section.clause))
        for section in sections
    )
    return sections[:depth] if goes_on and sections[depth - 1].level == math.inf else []


def _above(level: float, sections: list[_Section]) -> list[_Section]:
    return sections[: next((at for at, section in enumerate(sections) if section.level >= level), len(sections))]


def _is_clause(clause: Clause, after: Clause | None, sections: list[_Section]) -> bool:
    """A bare number, as in "12 Harbour Street", counts only in a sequence."""
    if not clause.is_bare:
        return True
    follows = any(section.clause and clause.steps_from(section.clause) == 1 for section in sections)
    return follows or bool(after and after.lies_in(clause))


def _around(
    clause: Clause, entry: Entry, sections: list[_Section], numbered: list[_Section]
) -> tuple[list[_Section], _Section | None]:
    """The sections that hold a new clause, and the clause before it in its sequence."""
    # A line that only looks like a heading may have closed the clause that this one belongs to.
    for chain in (sections, numbered):
        parents = [at for at, section in enumerate(chain) if section.clause and clause.lies_in(section.clause)]
        if parents:
            end = next((at for at in range(parents[-1] + 1, len(chain)) if chain[at].clause), len(chain))
            inner = chain[parents[-1] + 1 : end]
            return chain[: parents[-1] + 1] + _above(entry.level, inner), chain[end] if chain[end:] else None
    siblings = [
        ((step != 1, _differs(entry, clause, section.level, own), -at), at)
        for at, section in enumerate(sections)
        if (own := section.clause)
        and (step := clause.steps_from(own)) is not None
        and (step or clause.number[-1] > 1)
        and _may_close(entry, clause, section)
    ]
    if siblings:
        at = min(siblings)[1]
        return sections[:at], sections[at]
    if entry.kind == "heading":
        sections = _above(entry.level, sections)
    # A sequence that starts again, or that lost its heading, lies beside the last one of its form.
    end = next((at for at, section in enumerate(sections) if _gives_way(section, clause)), len(sections))
    if clause.title:
        end = next((at for at, section in enumerate(sections[:end]) if _is_preamble(section.name)), end)
    return sections[:end], None


def _differs(entry: Entry, clause: Clause, level: float, other: Clause) -> bool:
    """In how they are set, which tells a sequence from a list inside it that has reached the same number."""
    return level == math.inf if entry.kind == "heading" else other.capitalised != clause.capitalised


def _may_close(entry: Entry, clause: Clause, section: _Section) -> bool:
    """The item of a list does not end a section that has a real heading, though its number may fit."""
    return entry.kind == "heading" or section.level == math.inf or bool(clause.title) or len(clause.number) > 1


def _gives_way(section: _Section, clause: Clause) -> bool:
    if not section.clause or section.level < math.inf:
        return False
    if len(clause.number) > 1:
        return clause.number > section.clause.number
    return section.clause.form == clause.form and (not section.name or clause.number > section.clause.number)


def _is_preamble(name: str) -> bool:
    return fold(name).replace(" ", "").strip(":,.") in listed("documents.preambles")


def _stands_as_heading(pair: Sequence[Entry], clause: Clause, before: Clause | None, after: Clause | None) -> bool:
    """A number and a title alone, with text below. A list's items follow each other directly."""
    entry, below = pair[0], pair[-1]
    if len(pair) < 2 or not clause.is_whole or not (clause.title or clause.form.rstrip(".:)")):
        return False
    if entry.opening.endswith(":") and len(clause.number) > 1:  # It leads in to a list.
        return False
    if after and after.lies_in(clause):
        return clause.capitalised or not entry.opening.endswith(":")
    in_list = (after and len(after.number) == len(clause.number) and after.form == clause.form) or (
        before and before.is_whole and clause.steps_from(before)
    )
    is_short = len(clause.title.split()) <= 5 and entry.opening.endswith(clause.title)
    heads_text = (
        len(below.opening) > 40 or below.opening.endswith((".", ":")) or below.kind == "table" or not clause.title
    )
    return heads_text and not in_list and (clause.capitalised or is_short)


def _completes(entry: Entry, before: Clause | None) -> bool:
    """The title of "SECTION 1" often stands on the next line."""
    if (
        not before
        or not before.is_whole
        or before.title
        or not before.form[:1].isalpha()
        or entry.kind not in ("body", "heading")
    ):
        return False
    titled = clause_at(f"1. {entry.opening}")
    return bool(titled and titled.is_whole and titled.capitalised and len(entry.opening) < _LONGEST_TITLE)
