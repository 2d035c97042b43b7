"""Prints questions with their answers and quotes."""

from collections.abc import Sequence

from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QWidget

from citewell.engine.asking.export import Exchanged, as_html


def print_exchanges(parent: QWidget, exchanges: Sequence[Exchanged]) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer, document = QPrinter(), QTextDocument()
    document.setHtml(as_html(exchanges))
    dialog = QPrintDialog(printer, parent)
    if dialog.exec():  # On Windows the system's print dialog can only block.
        document.print_(printer)
    dialog.deleteLater()
