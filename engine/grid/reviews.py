"""Confirmed and corrected cells. They are saved apart from the answers, so a rerun keeps them."""

from dataclasses import replace

from citewell.engine.base.errors import InputError
from citewell.engine.base.store import Store, key_of
from citewell.engine.grid.types import Cell, Review
from citewell.engine.grid.values import read_value
from citewell.engine.text.language import words
from citewell.resources.messages import interface_language, later, tr

_SHELF = "grid reviews 1"
_WANTED = {
    "amount": later("{text} is not one amount. Write one like 1250.50 EUR."),
    "date": later("{text} is not a date that can be read only one way. Write one like 2024-05-08."),
    "duration": later("{text} is not a length of time. Write one like 30 days."),
    "yes/no": later("{text} is neither yes nor no. Write one of those."),
    "choice": later("{text} is not among the choices. Write one of: {choices}."),
}


def review(cell: Cell, text: str | None = None) -> Cell:
    """Confirms what stands in the cell, or corrects it to `text`, and gives the new cell. An empty text empties it."""
    if text is None or text == cell.entry:
        decision = Review(cell.entry, cell.model_text, cell.review.language if cell.review else cell.answer.language)
    else:
        decision = Review(_as_written(" ".join(text.split()), cell), cell.model_text, cell.answer.language)
    store = Store(_SHELF)
    (store.hold if cell.is_protected else store.put)(_key(cell), decision.to_dict())
    return replace(cell, review=decision)


def clear_review(cell: Cell) -> Cell:
    """Takes a review back, and gives the cell as the model filled it."""
    Store(_SHELF).delete(_key(cell))
    return replace(cell, review=None)


def with_saved_review(cell: Cell) -> Cell:
    saved = Store(_SHELF).get(_key(cell))
    return replace(cell, review=Review.from_dict(saved)) if saved else cell


def _key(cell: Cell) -> str:
    """Depends on neither model, settings nor type. A question that was reworded is another question."""
    return key_of(cell.path, words(cell.question))


def _as_written(text: str, cell: Cell) -> str:
    """In the form that the rest of its column has."""
    if not text:
        return ""
    if not (value := read_value(text, cell.column, interface_language())):
        raise InputError(tr(_WANTED[cell.column.type or ""], text=text, choices=", ".join(cell.column.choices)))
    # Whoever mends only the digits means the same currency.
    return replace(value, unit=value.unit or cell.unit).written(cell.answer.language)
