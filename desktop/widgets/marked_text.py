"""An answer in which each sentence ends in the numbers of its sources. A number opens its page."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt

from citewell.desktop.widgets.basics import Label
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.types import Source


class MarkedText(Label):
    """The window's only rich text. All but the marks is escaped."""

    def __init__(self, show: Callable[[Source], object], look: str = "") -> None:
        super().__init__(look=look, wrap=True)
        self._sources: tuple[Source, ...] = ()
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextBrowserInteraction)
        self.linkActivated.connect(lambda number: show(self._sources[int(number) - 1]))

    def show_answer(self, answer: Answer | None) -> None:
        self._sources = answer.sources if answer else ()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setText(f'<p style="white-space: pre-wrap">{_with_marks(answer)}</p>' if answer else "")
        self.setAccessibleName(answer.marked if answer else "")


def _with_marks(answer: Answer) -> str:
    parts, rest = [], answer.text
    for sentence in answer.sentences or (Cited(answer.text, answer.sources),):
        before, found, rest = rest.partition(sentence.text)
        numbers = [number for number, source in enumerate(answer.sources, 1) if source in sentence.sources]
        marks = "".join(f'<a href="{number}" style="text-decoration: none">[{number}]</a>' for number in numbers)
        parts.append(html.escape(before + found) + ("&nbsp;" + marks if marks else ""))
    return "".join(parts) + html.escape(rest)
