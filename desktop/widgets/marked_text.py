"""Text with marks in it: an answer with the numbers of its sources, or a clause with its changes."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from citewell.desktop.theme import colours
from citewell.desktop.widgets.basics import Label
from citewell.engine.comparing.types import Piece
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.types import Source

_HAIR_SPACE = "\u200a"


class MarkedText(Label):
    """The window's only rich text. All but the marks is escaped. A click on a source's number calls `show`."""

    def __init__(self, show: Callable[[Source], object] | None = None, look: str = "") -> None:
        super().__init__(look=look, wrap=True)
        self._sources: tuple[Source, ...] = ()
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextBrowserInteraction)
        if show:
            self.linkActivated.connect(lambda number: show(self._sources[int(number) - 1]))

    def show_answer(self, answer: Answer | None) -> None:
        self._sources = answer.sources if answer else ()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setText(f'<p style="white-space: pre-wrap">{_with_marks(answer)}</p>' if answer else "")
        self.setAccessibleName(answer.marked if answer else "")

    def show_redline(self, pieces: Sequence[Piece]) -> None:
        """Struck through and underlined as well as coloured, for those who cannot tell red from green."""
        styles = {
            "kept": "",
            "deleted": f"color: {colours().bad}; text-decoration: line-through",
            "inserted": f"color: {colours().good}; text-decoration: underline",
        }
        spans = (f'<span style="{styles[piece.state]}">{html.escape(piece.text)}</span>' for piece in pieces)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setText(f'<p style="white-space: pre-wrap">{_HAIR_SPACE.join(spans)}</p>' if pieces else "")
        self.setAccessibleName("".join(piece.text for piece in pieces if piece.state != "deleted"))


def _with_marks(answer: Answer) -> str:
    parts, rest = [], answer.text
    for sentence in answer.sentences or (Cited(answer.text, answer.sources),):
        before, found, rest = rest.partition(sentence.text)
        numbers = [number for number, source in enumerate(answer.sources, 1) if source in sentence.sources]
        marks = "".join(f'<a href="{number}" style="text-decoration: none">[{number}]</a>' for number in numbers)
        parts.append(html.escape(before + found) + ("&nbsp;" + marks if marks else ""))
    return "".join(parts) + html.escape(rest)
