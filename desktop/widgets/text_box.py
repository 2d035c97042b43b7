"""A plain-text field that grows with its text."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit


class TextBox(QPlainTextEdit):
    """When `submits`, Enter submits and Shift+Enter starts a new line."""

    submitted = Signal()

    def __init__(self, name: str, text: str = "", *, lines: tuple[int, int] = (1, 8), submits: bool = False) -> None:
        super().__init__()
        self._lines, self._submits = lines, submits
        self.setPlainText(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # Dropped files belong to the window.
        self.document().setDocumentMargin(2)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._fit)
        self._fit()

    @property
    def text(self) -> str:
        return self.toPlainText().strip()

    def use_code_font(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self._submits and is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        fewest, most = self._lines
        lines, block = 0, self.document().firstBlock()
        while block.isValid() and lines <= most:
            self.blockBoundingRect(block)  # A paragraph is not wrapped until it is asked for.
            lines, block = lines + max(1, block.layout().lineCount()), block.next()
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if lines > most else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(max(fewest, min(most, lines)) * (self.fontMetrics().lineSpacing() + 1) + 17)
