"""What an empty conversation shows: a line on each of the latest documents, and questions to start with."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from citewell.desktop.widgets.basics import STRETCH, Label, Panel, button, card, column, plain_tip, row
from citewell.desktop.widgets.stack import Stack
from citewell.engine.library.types import Introduction
from citewell.resources.messages import tr

_LONGEST_CAPTION = 70


class IntroductionPane(Stack):
    def __init__(self, ask: Callable[[str], object]) -> None:
        super().__init__(tr("Ask about your documents"), gap=10)
        self._ask = ask
        self.show_introduction(Introduction())

    def show_introduction(self, introduction: Introduction) -> None:
        self.trim()
        text = tr(
            "Ask in any language, and follow up as you would with a person. Citewell says when it finds no answer."
        )
        self.append(Label(tr("Ask about your documents"), "heading", wrap=True))
        self.append(Label(text, "muted", wrap=True))
        lines = [
            column(Label(file, "strong", wrap=True), Label(about, "muted", wrap=True), gap=1)
            for file, about in introduction.lines
        ]
        if lines:
            self.append(card(*lines))
        for question in introduction.questions:
            link = button(shorten(question, _LONGEST_CAPTION, placeholder="…"), partial(self._ask, question), "link")
            link.setToolTip(plain_tip(question))
            link.setMinimumWidth(40)
            self.append(Panel(row(link, STRETCH)))
