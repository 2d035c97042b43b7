"""Works the window as a person does: by drops, clicks and keys, looking only at what is on screen."""

import time
import warnings

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLabel, QLineEdit, QTabBar

PATIENCE = 120


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The window did not get there in time."
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)
    return result


class User:
    def __init__(self, window):
        self.window = window

    @property
    def view(self):
        return self.window.view(self.window.current)

    @property
    def notices(self):
        return "\n".join(self.window.notices.shown)

    def settle(self, seconds=PATIENCE):
        """Waits until no worker has anything left to do."""
        workspace = self.window.workspace
        lanes = (workspace.model_lane, workspace.quick_lane, workspace.page_lane)

        def idle():
            for _ in range(2):
                QApplication.processEvents()
            return not workspace.queue.jobs and not any(lane.busy for lane in lanes)

        wait_until(idle, seconds)

    def drop(self, *paths, on=None, settle=True):
        """Through the native window, so that Qt picks the widget that takes it."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        place = on.mapTo(self.window, on.rect().center()) if on else QPoint(600, 300)
        rest = (Qt.CopyAction | Qt.MoveAction, data, Qt.LeftButton, Qt.ShiftModifier)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Qt 6.8 takes only a QPoint.
            events = QDragEnterEvent(place, *rest), QDropEvent(QPointF(place), *rest)
        for event in events:
            QApplication.sendEvent(self.window.windowHandle(), event)
        if settle:
            self.settle()
        return events[-1]

    def go(self, title):
        self.click(title, within=self.window.sidebar)

    def visible(self, kind, within=None):
        scope = within or QApplication.activeModalWidget() or self.view
        return [widget for widget in scope.findChildren(kind) if widget.isVisible()]

    def button(self, name, within=None):
        QApplication.processEvents()
        buttons = self.visible(QAbstractButton, within)
        found = [each for each in buttons if name in (each.text().strip(), each.accessibleName())]
        assert found, f"No button {name!r} among {[each.text() or each.accessibleName() for each in buttons]}"
        return found[-1]

    def click(self, name, within=None, settle=True):
        button = self.button(name, within)
        assert button.isEnabled(), f"{name!r} is disabled"
        QTest.mouseClick(button, Qt.LeftButton, pos=QPoint(8, button.height() // 2))
        if settle:
            self.settle()

    def pick_from_menu(self, name, entry):
        [action] = [action for action in self.button(name).menu().actions() if action.text() == entry]
        action.trigger()

    def choose(self, name, caption):
        [box] = [box for box in self.visible(QComboBox) if box.accessibleName() == name]
        index = box.findText(caption)
        assert index >= 0
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def open_tab(self, title):
        [(bar, index)] = [
            (bar, n) for bar in self.visible(QTabBar) for n in range(bar.count()) if bar.tabText(n) == title
        ]
        QTest.mouseClick(bar, Qt.LeftButton, pos=bar.tabRect(index).center())
        assert bar.currentIndex() == index
        self.settle()

    def type(self, field, text, enter=False, settle=True):
        field.setFocus()
        field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text)
        if enter:
            QTest.keyClick(field, Qt.Key_Return)
        if settle:
            self.settle()

    def press(self, key, modifier=Qt.NoModifier):
        self.window.activateWindow()  # With no window manager, nothing does so after a dialog.
        QApplication.processEvents()
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifier)

    def answer_dialog(self, text):
        self.type(self.visible(QLineEdit)[0], text, enter=True)

    def answer_file_dialog(self, path):
        dialog = wait_until(
            lambda: next((each for each in self.window.findChildren(QFileDialog) if each.isVisible()), None)
        )
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def reads(self, within=None):
        QApplication.processEvents()
        return "\n".join(_as_shown(label) for label in self.visible(QLabel, within))


def _as_shown(label):
    is_rich = label.textFormat() != Qt.PlainText
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText() if is_rich else label.text()


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]
