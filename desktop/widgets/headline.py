"""A job's one figure, with its verdict and a line or two of explanation."""

from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import STRETCH, Badge, ElidedLabel, Label, Panel, column, plain_tip, row


class Headline(Panel):
    def __init__(self, *actions: QWidget) -> None:
        self.figure, self.verdict = Label(look="figure"), Badge()
        self.summary, self.detail = ElidedLabel(), ElidedLabel(look="small")
        words = column(row(self.verdict, self.summary, STRETCH), self.detail, gap=2)
        layout = row(self.figure, words, *actions, gap=14, grow=words)
        layout.setContentsMargins(16, 7, 12, 7)
        super().__init__(layout, "card")

    def show_result(self, figure: str, summary: str, detail: str = "", verdict: tuple[str, str] = ("", "")) -> None:
        """`verdict` is a badge's text and tone."""
        self.figure.setText(figure)
        self.summary.setText(summary)
        self.detail.show_text(detail)
        self.verdict.show_state(*verdict)
        self.setToolTip(plain_tip(f"{summary}\n{detail}".strip()))
