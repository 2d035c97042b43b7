"""Finds the header of a test sheet, wherever it stands and however it is spelt, and the right sheet of a workbook."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from citewell.engine.base.errors import InputError
from citewell.engine.base.store import Store
from citewell.engine.judging import COLUMNS
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, PLAIN, QUALIFIED, candidates, meaning_of, squashed
from citewell.engine.spreadsheets.reading import Cell, Reader, Rows
from citewell.engine.spreadsheets.text import address, column_letters
from citewell.engine.text.wording import listed
from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS, REQUIRED
from citewell.resources.messages import tr

_MOST_TYPOS = 3
_CHOICES = "validation-columns"
Record = dict[str, Cell]
Choices = Mapping[str, str]
"""The header for each of our columns that the user settled; an empty one says that there is no such column."""
KNOWN = {squashed(name): name for name in (*INPUTS, *OPTIONAL, *OUTPUTS, *(column.name for column in COLUMNS))}
KNOWN |= dict.fromkeys(("inputrubric", *listed("importing.rubric")), "test_rubric")


@dataclass(frozen=True)
class Table:
    sheet: str
    rows: Rows
    header: int
    columns: dict[str, int]
    """Ours under their proper names, the user's own as they were typed."""
    repeated: tuple[str, ...] = ()
    own_headers: dict[str, str] = field(default_factory=dict)
    """The user's header for each of our columns that goes by another name."""
    rivals: dict[str, list[str]] = field(default_factory=dict)
    """The headers that fit equally well, for each of our columns that is left unread for that reason."""
    is_audited: bool = False
    """Read as a log, whatever its columns."""

    @classmethod
    def find(cls, sheet: str, rows: Rows, chosen: Choices) -> "Table":
        """The header is the top row with the most of our column names or, failing that, of words for them."""
        wanted = {squashed(header) for header in chosen.values() if header}

        def likeness(number: int) -> tuple[int, ...]:
            texts = [cell.text[:100] for cell in rows[number].values()]
            keys, meant = set(map(squashed, texts)), candidates(texts)
            named = len(keys & (KNOWN.keys() | wanted))
            return named, len(meant.keys() & REQUIRED), len(meant), 0 if named or meant else len(texts)

        header = max(list(rows)[:HEADER_DEPTH], key=likeness, default=0)
        columns: dict[str, int] = {}
        repeated = []
        for column, cell in sorted(rows.get(header, {}).items()):
            name = KNOWN.get(squashed(cell.text), " ".join(cell.text.split()))
            if name in columns:
                repeated.append(name)
                name = f"{name} ({column_letters(column)})"
            if name:
                columns[name] = column
        own, rivals = _own_headers(list(columns), chosen)
        ours = {header: name for name, header in own.items()}
        columns = {ours.get(name, name): at for name, at in columns.items() if name in ours or name not in own}
        return cls(sheet, rows, header, columns, tuple(repeated), own, rivals)

    @property
    def is_run(self) -> bool:
        return {"input_question", "test_group", "result_score", "result_is_correct"} <= self.columns.keys()

    @property
    def has_answers(self) -> bool:
        return any("output_answer" in record for _, record in self.records())

    @property
    def is_log(self) -> bool:
        """It holds replies and no true answers. A column that is not understood might hold those."""
        is_understood = not self.rivals and all(squashed(name) in KNOWN for name in self.columns)
        lacks_truth = not self.columns.keys() & {"input_answer", "test_rubric"}
        return self.is_audited or (is_understood and lacks_truth and "output_answer" in self.columns)

    @property
    def required(self) -> tuple[str, ...]:
        return ("input_question",) if self.is_log or "test_rubric" in self.columns else REQUIRED

    def as_log(self) -> "Table":
        """With no true answers. A sheet's only column of answers then holds the chatbot's replies."""
        names = {
            "input_answer": "" if self.has_answers else "output_answer",
            "output_answer": "output_answer" * self.has_answers,
        }
        columns = {new: at for name, at in self.columns.items() if (new := names.get(name, name))}
        own = {new: header for name, header in self.own_headers.items() if (new := names.get(name, name))}
        return replace(self, columns=columns, own_headers=own, is_audited=True)

    def place(self, label: object) -> str:
        return tr("{book}, sheet {sheet}", book=label, sheet=self.sheet)

    def records(self) -> Iterator[tuple[int, Record]]:
        """The rows under the header, without any that repeat it."""
        title = squashed(self.own_headers.get("input_question", "input_question"))
        for number, cells in self.rows.items():
            record = {name: cells[column] for name, column in self.columns.items() if column in cells}
            if number > self.header and squashed(record.get("input_question", Cell()).text) != title:
                yield number, record

    def check(self, label: str, needed: Iterable[str] = ()) -> list[str]:
        """Raises for a column that is needed, misspelt or there twice; gives notes on those merely absent."""
        place, required = self.place(label), {*self.required, *needed}
        for name in self.repeated:
            if name in INPUTS or name in required:
                raise InputError(
                    tr(
                        "{place}: row {header} has two columns named {name}. Rename one of them.",
                        place=place,
                        header=self.header,
                        name=name,
                    )
                )
        for name, headers in self.rivals.items():
            if name in INPUTS or name in required:
                text = tr('{place}: {name} may be any of {headers}. Say which (--column "{name}=HEADER").')
                raise InputError(text.format(place=place, name=name, headers=", ".join(map(repr, headers))))
        unknown = [name for name in self.columns if squashed(name) not in KNOWN]
        notes = []
        for name in dict.fromkeys((*self.required, *sorted(required), *INPUTS)):
            if name in self.columns or (name == "input_answer" and self.is_log):
                continue
            nearest = max(unknown or self.columns, key=lambda other: _likeness(name, other), default=None)
            is_misspelt = nearest in unknown and _is_misspelling(name, nearest or "")
            if nearest and (name in required or is_misspelt):
                cell = address(self.header, self.columns[nearest])
                raise InputError(
                    tr(
                        "{place}: there is no column {name}; the nearest header is {nearest!r} ({cell}). Add the "
                        'column, or name its header (--column "{name}=HEADER").',
                        place=place,
                        name=name,
                        nearest=nearest,
                        cell=cell,
                    )
                )
            if name in required:
                raise InputError(tr("{place}: there is no column {name}. Add the column.", place=place, name=name))
            notes.append(
                tr("On sheet {sheet} there is no column {name}. It is taken as empty.", sheet=self.sheet, name=name)
            )
        if not self.own_headers:
            return notes
        read = "; ".join(f"{header!r} = {name}" for name, header in self.own_headers.items())
        return [tr("The columns of sheet {sheet} were read as: {read}.", sheet=self.sheet, read=read)]


def _own_headers(headers: list[str], chosen: Choices) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Nothing is guessed on a sheet that uses our names: its other columns are the user's own."""
    typed = {squashed(header) or header: header for header in headers}
    own = {name: typed[key] for name, header in chosen.items() if (key := squashed(header) or header) in typed}
    settled = {*own, *headers, *(name for name, header in chosen.items() if not header)}
    free = [] if set(REQUIRED) <= set(headers) else [h for h in headers if h not in (*own.values(), *KNOWN.values())]
    rivals = {}
    for name, places in candidates(free).items():
        if name not in settled and (len(places) == 1 or name == "test_id"):
            own[name] = free[places[0]]
        elif name not in settled:
            rivals[name] = [free[at] for at in places]
    return {name: own[name] for name in sorted(own, key=lambda name: headers.index(own[name]))}, rivals


def remembered(book: str | Path) -> dict[str, Choices]:
    """By sheet."""
    return dict(Store(_CHOICES).get(str(Path(book).resolve()), {}))


def remember(book: str | Path, sheet: str, chosen: Choices) -> None:
    Store(_CHOICES).put(str(Path(book).resolve()), remembered(book) | {sheet: chosen})


def headers(reader: Reader) -> list[Table]:
    """Each sheet, read only as far as its header could be."""
    chosen = remembered(reader.package.label)
    return [Table.find(name, reader.rows(name, HEADER_DEPTH), chosen.get(name, {})) for name in reader.sheets]


def whole(reader: Reader, sheet: str) -> Table:
    return Table.find(sheet, reader.rows(sheet), remembered(reader.package.label).get(sheet, {}))


def fitting_sheets(reader: Reader) -> list[str]:
    """The sheets of tests, without those that runs have added. Hidden ones count only when no other does."""
    chosen = remembered(reader.package.label)
    fitness = {table.sheet: _fitness(table, table.sheet in chosen) for table in headers(reader) if not table.is_run}
    fitting = [sheet for sheet, fit in fitness.items() if fit == max(fitness.values()) > 0]
    return [name for name in fitting if not reader.sheets[name].hidden] or fitting


def _fitness(table: Table, is_chosen: bool) -> int:
    """Our names and the user's choice go first; then a sheet fits as surely as its header names the true answer."""
    if set(REQUIRED) <= {*table.columns, *table.rivals}:
        header = table.own_headers.get("input_answer") or table.rivals.get("input_answer", [""])[0]
        return meaning[1] if not is_chosen and (meaning := meaning_of(header)) else QUALIFIED + 1
    if "input_question" in table.columns and table.columns.keys() & {"output_answer", "test_rubric"}:
        return PLAIN
    return PLAIN * (len(INPUTS.keys() & table.columns.keys() - table.own_headers.keys()) >= 2)


def named_sheet(reader: Reader, sheet: str) -> str | None:
    wanted = unicodedata.normalize("NFC", sheet).strip().casefold()
    alike = (name for name in reader.sheets if unicodedata.normalize("NFC", name).strip().casefold() == wanted)
    return sheet if sheet in reader.sheets else next(alike, None)


def choose_table(reader: Reader, sheet: str | None, *, rescore: bool = False) -> Table:
    """The named sheet, or the only one that fits. To rescore: the one that holds answers, or else the last run."""
    label = reader.package.label
    if sheet is not None:
        if (name := named_sheet(reader, sheet)) is None:
            raise InputError(
                tr(
                    "{label}: has no sheet named {sheet!r}. Its sheets are: {sheets}.",
                    label=label,
                    sheet=sheet,
                    sheets=", ".join(reader.sheets),
                )
            )
        return whole(reader, name)
    names = fitting_sheets(reader)
    if rescore:
        answered = [name for name in names if whole(reader, name).has_answers]
        runs = [table.sheet for table in headers(reader) if table.is_run and "output_answer" in table.columns]
        names = answered or runs[-1:] or names
    if len(names) > 1:
        names = [name for name in names if any(whole(reader, name).records())] or names
    if len(names) > 1:
        raise InputError(
            tr(
                "{label}: several sheets hold tests ({names}). Name one (--sheet).",
                label=label,
                names=", ".join(names),
            )
        )
    if names:
        return whole(reader, names[0])
    tables = [table for table in headers(reader) if table.columns and not table.is_run]
    if not tables:
        raise InputError(
            tr("{label}: no sheet has the column input_question. Start from: citewell workbook template.", label=label)
        )
    # The check that follows names the missing column and the nearest header.
    return max(tables, key=lambda table: max(_likeness("input_question", name) for name in table.columns))


def _likeness(name: str, header: str) -> float:
    return fuzz.ratio(squashed(name), squashed(header))


def _is_misspelling(name: str, header: str) -> bool:
    ours, theirs = squashed(name), squashed(header)
    return Levenshtein.distance(ours, theirs) <= min(_MOST_TYPOS, len(ours) // 5) or _likeness(name, header) >= 85
