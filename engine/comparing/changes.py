"""From two documents to their ranked changes. No model is used."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.comparing.alignment import Pair, align, out_of_order
from citewell.engine.comparing.describing import Describer, clipped, summary_of
from citewell.engine.comparing.edits import Differ, Edit, Stretch
from citewell.engine.comparing.redline import excerpt, paragraphs
from citewell.engine.comparing.types import Change, Comparison, Kind, Piece, Side
from citewell.engine.comparing.version import Version
from citewell.engine.documents.marks import Mark
from citewell.engine.documents.types import Document
from citewell.engine.text.language import detect_language
from citewell.resources.messages import tr

MOST_SENTENCES = 30_000
"""In one version: about a thousand pages of a contract."""
_LEAST_SHARED = 0.2
"""With less of their words paired, two documents are hardly versions of one text."""


def compare_documents(
    old: Document, new: Document, old_path: str = "", new_path: str = "", job: Job | None = None
) -> Comparison:
    """The paths name the files in sources and notices. Raises InputError for a document that is too long or empty."""
    before, after = _version(old, old_path), _version(new, new_path)
    pairs = align(before, after, job or Job())
    edits = Differ(before, after, pairs).edits()
    language = detect_language(after.text)
    describer = Describer(before, after, language)
    clauses, moves = _by_clause(edits, before, after), _moves(pairs, before, after)
    starts = [*(each[0].new.start for each in clauses), *(after.units[move.new.start].start for move in moves)]
    positions = {
        index: position for position, index in enumerate(sorted(range(len(starts)), key=starts.__getitem__), 1)
    }
    ranked = sorted(_change(each, positions[index], before, after, describer) for index, each in enumerate(clauses))
    moved = [_move(move, positions[index], before, after) for index, move in enumerate(moves, len(clauses))]
    beginnings = {each[0]: positions[index] for index, each in enumerate(clauses)}
    arrivals = {after.units[move.new.start].clause: change.position for move, change in zip(moves, moved, strict=True)}
    return Comparison(
        old_path,
        new_path,
        tuple(change for _, change in ranked),
        tuple(moved),
        tuple(_notices(before, after, pairs)),
        language,
        tuple(paragraphs(before, after, edits, beginnings, arrivals)),
    )


def _version(document: Document, path: str) -> Version:
    if sum(len(block.sentences) for block in document.blocks) > MOST_SENTENCES:
        text = tr("{path}: has more than {most:,} sentences or rows, too many to compare. Compare it in parts.")
        raise InputError(text.format(path=path, most=MOST_SENTENCES))
    version = Version(document, path)
    if not version.units:
        raise InputError(tr("{path}: has no text to compare. Choose another file.", path=path))
    return version


def _by_clause(edits: Sequence[Edit], old: Version, new: Version) -> list[list[Edit]]:
    """A heading that came or went with the clause under it is part of the same change."""
    groups: defaultdict[tuple[str, int], list[Edit]] = defaultdict(list)
    keys = [_clause_of(edit, old, new) for edit in edits]
    whole = {key for key, edit in zip(keys, edits, strict=True) if _is_whole(edit, old, new)}
    for edit, (side, clause) in zip(edits, keys, strict=True):
        version = old if side == "old" else new
        while {(side, clause), (side, clause + 1)} <= whole and version.units[version.clauses[clause][-1]].is_title:
            clause += 1
        groups[side, clause].append(edit)
    return list(groups.values())


def _is_whole(edit: Edit, old: Version, new: Version) -> bool:
    """Whether a whole clause came or went."""
    if edit.old.units and edit.new.units:
        return False
    version, units = (old, edit.old.units) if edit.old.units else (new, edit.new.units)
    return units == version.clauses[version.units[units.start].clause]


def _clause_of(edit: Edit, old: Version, new: Version) -> tuple[str, int]:
    # A clause that lost its title and more is gone, even if one of its sentences lives on elsewhere.
    is_gone = not edit.new.units and len(edit.old.units) > 1 and old.units[edit.old.units.start].is_title
    if is_gone or (edit.old.units and _is_whole(edit, old, new)):
        return "old", old.units[edit.old.units.start].clause
    return "new", (new.units[edit.new.units.start] if edit.new.units else new.unit_at(edit.new.start)).clause


def _change(
    edits: Sequence[Edit], position: int, old: Version, new: Version, describer: Describer
) -> tuple[tuple[int, int], Change]:
    """With its key for ranking."""
    before, after = _side(old, [e.old for e in edits], is_old=True), _side(new, [e.new for e in edits], is_old=False)
    kind: Kind = "changed" if before.text and after.text else "added" if after.text else "removed"
    version, stretches = (new, [e.new for e in edits]) if after.text else (old, [e.old for e in edits])
    units = [version.units[index] for stretch in stretches for index in stretch.units]
    told = [e for e in edits if kind == "changed" or not version.units[(e.old.units or e.new.units)[-1]].is_title]
    descriptions = [describer.describe(edit) for edit in told or edits]
    summary, aspects = summary_of(descriptions)
    # Among changes of wording, a whole sentence outweighs a few words.
    is_large = kind != "changed" or sum(each.size for each in descriptions) >= 10
    weight = max(each.weight + (each.aspect == "wording" and is_large) for each in descriptions)
    pieces = tuple(excerpt(old, new, edits))
    return (-weight, position), Change(kind, units[-1].heading, summary, aspects, position, before, after, pieces)


def _side(version: Version, stretches: Sequence[Stretch], is_old: bool) -> Side:
    units = sorted({index for stretch in stretches for index in stretch.units})
    if not units:
        sentence = version.index_at(stretches[0].start - 1)
        return Side(nearby=version.sources([sentence])[0])
    marks = (
        mark for each in stretches if each.start < each.end for mark in version.marks(each.start, each.end, is_old)
    )
    return _whole_side(version, units, tuple(marks))


def _whole_side(version: Version, indexes: Sequence[int], marks: tuple[Mark, ...] = ()) -> Side:
    units = [version.units[index] for index in indexes]
    text = " ".join(version.text[unit.start : unit.end] for unit in units)
    return Side(text, tuple(unit.sentence for unit in units), version.sources(indexes), marks)


def _moves(pairs: list[Pair], old: Version, new: Version) -> list[Pair]:
    """Each run of text that moved as one. A footnote goes wherever its page ends, so it never counts."""
    placed = [p for p in pairs if "footnote" not in (old.units[p.old.start].kind, new.units[p.new.start].kind)]
    moved, runs = out_of_order(placed, new), list[Pair]()
    following = dict(itertools.pairwise(sorted(placed, key=lambda pair: pair.old.start)))
    for last, pair in itertools.pairwise([None, *placed]):
        if pair and pair in moved:
            first = runs.pop() if last and last in moved and following.get(last) == pair else pair
            runs.append(Pair(range(first.old.start, pair.old.stop), range(first.new.start, pair.new.stop)))
    return runs


def _move(move: Pair, position: int, old: Version, new: Version) -> Change:
    before, after = _whole_side(old, move.old), _whole_side(new, move.new)
    was, now = old.units[move.old.start], new.units[move.new.start]
    origin = was.heading if was.heading not in ("", now.heading) else tr("page {page}", page=was.sentence.page)
    summary = tr(
        "“{text}” was moved from {place}", text=clipped(new.text[now.body : new.units[move.new[-1]].end]), place=origin
    )
    return Change("moved", now.heading, summary, (), position, before, after, (Piece(after.text),))


def _notices(old: Version, new: Version, pairs: Sequence[Pair]) -> Iterator[str]:
    for version in (old, new):
        remarks = list(version.document.warnings)
        if unread := [str(page.number) for page in version.document.pages if page.state == "unreadable"]:
            remarks.append(
                tr("These pages could not be read, and were not compared: {pages}.", pages=", ".join(unread))
            )
        if any(page.state == "scanned" for page in version.document.pages):
            remarks.append(tr("It has scanned pages. A letter that was misread there shows as a change."))
        yield from (f"{version.file}: {remark}" if version.file else remark for remark in remarks)
    if sum(len(new.words_of(pair.new)) for pair in pairs) < _LEAST_SHARED * min(len(old.words), len(new.words)):
        yield tr("The two files have little text in common. Check that they are versions of one document.")
