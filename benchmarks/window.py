"""How quickly the window opens, how smoothly it scrolls, and whether any job stalls it.

    python -m benchmarks.window --model smollm3-3b
    python -m benchmarks.window --model smollm3-3b --parts pictures

It works in a temporary data folder, on the sample documents. Without a screen, run it under xvfb-run.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractScrollArea

from citewell.desktop import app as desktop
from citewell.desktop.preferences import Preferences
from citewell.desktop.window import MainWindow
from citewell.engine.base.settings import Settings
from citewell.engine.library.types import Source
from citewell.models.paths import models_folder
from citewell.resources import resource_path

RESULTS = Path(__file__).parent / "results" / "window.json"
IMAGES = Path(__file__).parents[1] / "docs" / "images"
ROWS, PAGES, FRAMES = 5000, 1000, 200
UNTIL_FIRST_PAINT = """
import os, sys
from citewell.__main__ import main
from citewell.desktop.window import MainWindow
from PySide6.QtCore import QTimer
MainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
sys.exit(main() or 1)
"""
MAKE_LARGE_FILES = f"""
import sys, pymupdf, xlsxwriter
with pymupdf.open() as pdf:
    for page in range({PAGES}):
        lines = [f"Shelf {{page}}.{{n}} holds tea, cocoa and dried apples." for n in range(50)]
        pdf.new_page().insert_text((60, 60), lines)
    pdf.save(sys.argv[1] + "/long.pdf")
with xlsxwriter.Workbook(sys.argv[1] + "/long.xlsx") as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["test_id", "input_question", "input_answer", "output_answer"])
    for row in range(1, {ROWS} + 1):
        sheet.write_row(row, 0, [f"t{{row}}", f"What does shelf {{row}} hold?", "tea", "I cannot answer this."])
"""


class Session:
    """Drives a window while a 5 ms timer notes the longest wait between two of its ticks."""

    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self._timer = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._longest, self._last = (0.0, 0.0), _clocks()
        window.workspace.noticed.connect(lambda notice: print(notice.text, file=sys.stderr))

    def longest_stall(self) -> dict[str, int]:
        """Since this was last asked. The processor time leaves out waiting for a core that others are using."""
        (wall, processor), self._longest = self._longest, (0.0, 0.0)
        return {"longest stall ms": round(1000 * wall), "in processor ms": round(1000 * processor)}

    def pause(self, milliseconds: int) -> None:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def settle(self) -> None:
        workspace = self.window.workspace
        self.pause(150)
        while workspace.queue.jobs or any(
            lane.busy for lane in (workspace.model_lane, workspace.page_lane, workspace.quick_lane)
        ):
            self.pause(150)

    def do(self, *actions: Callable[[], object]) -> None:
        for action in actions:
            action()
            self.settle()

    def scroll(self, area: QAbstractScrollArea, step: int) -> dict[str, int]:
        """Milliseconds to scroll and paint a frame, sixty times a second."""
        bar, frames = area.verticalScrollBar(), []
        for frame in range(FRAMES):
            start = time.perf_counter()
            # Mostly a steady wheel, with a jump of the scroll bar now and then.
            bar.setValue(bar.value() + step if frame % 20 else bar.maximum() * frame // FRAMES)
            area.viewport().repaint()
            frames.append(1000 * (time.perf_counter() - start))
            self.pause(16)
        return {"median frame ms": round(statistics.median(frames)), "slowest frame ms": round(max(frames))}

    def _tick(self) -> None:
        before, self._last = self._last, _clocks()
        wall, processor = self._last[0] - before[0], self._last[1] - before[1]
        self._longest = max(self._longest[0], wall), max(self._longest[1], processor)


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def launch_seconds(times: int = 5) -> dict[str, float]:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", UNTIL_FIRST_PAINT], check=True)
        taken.append(time.perf_counter() - start)
    return {"median s": round(statistics.median(taken), 2), "slowest s": round(max(taken), 2)}


def run_jobs(session: Session, folder: Path) -> Iterator[tuple[str, dict[str, int]]]:
    """Runs each job on the samples, and gives its name once it is on screen."""
    window = session.window
    session.do(lambda: window.show_view("documents"), window.library.add_samples)
    yield "add", {}

    ask = window.show_view("ask")
    for question in (
        "How many days of paid leave do employees get each year?",
        "How many of them can be carried over?",
    ):
        ask.question.setPlainText(question)
        session.do(ask.send.click)
    yield "ask", {}

    search = window.show_view("search")
    search.query.setText("training budget")
    session.do(search.run.click)
    yield "search", {}

    grid = window.show_view("grid")
    grid.questions.setPlainText("What was the revenue in 2024?")
    session.do(grid.run.click)
    yield "grid", {}

    solve = window.show_view("solve")
    solve.task.setPlainText(
        "A shop sells 48 boxes of tea at 6.50 euros each and gives a 10% discount. What does it earn?"
    )
    session.do(solve.task.submitted.emit)
    yield "solve", {}

    summarise = window.show_view("summarise")
    summarise.document.setCurrentText("annual_review_2024.pdf")
    summarise.words.setValue(120)
    session.do(summarise.run.click)
    yield "summarise", {}

    questions = resource_path("samples", "questionnaire.csv").read_text(encoding="utf-8").splitlines()[:9]
    (folder / "questionnaire.csv").write_text("\n".join(questions), encoding="utf-8")
    session.do(lambda: window.drops.take([folder / "questionnaire.csv"]))
    score = window.show_view("score")
    session.do(
        score.run.click,
        lambda: score.table.selectRow(0),
        lambda: score.table.activated.emit(score.table.currentIndex()),
    )
    yield "score", {}

    session.do(lambda: window.drops.take([folder / "demo" / "tests.xlsx"]))
    validate = window.show_view("validate")
    session.do(validate.run.click)
    yield "validate", {}

    poor = {"chunk_size": 100, "chunk_overlap": 0, "keyword_weight": 0, "reranker": "none"}
    window.workspace.use_settings(window.workspace.settings.changed(**poor))
    tune = window.show_view("tune")
    tune.trials.setValue(10)
    session.do(tune.search_only.click, tune.run.click)
    yield "tune", {}


def run_large_files(session: Session, folder: Path) -> Iterator[tuple[str, dict[str, int]]]:
    window = session.window
    making = subprocess.Popen([sys.executable, "-c", MAKE_LARGE_FILES, str(folder)])
    while making.poll() is None:
        session.pause(100)
    ask = window.show_view("ask")
    session.do(
        lambda: ask.show_source(Source("long.pdf", PAGES // 2, "Shelf 499.3 holds tea", str(folder / "long.pdf")))
    )
    assert ask.viewer.canvas.page_count == PAGES
    yield f"{PAGES} pages", session.scroll(ask.viewer.canvas, 40)

    session.do(lambda: window.drops.take([folder / "long.xlsx"]))
    validate = window.view("validate")
    validate.mode.setCurrentIndex(validate.mode.findData("rescore"))
    session.do(validate.run.click)
    assert sum(row.score is not None for row in validate.rows.table.shown) == ROWS
    yield f"{ROWS} rows", session.scroll(validate.rows.table, 3)


def take_pictures(session: Session, folder: Path) -> Iterator[tuple[str, dict[str, int]]]:
    """For the manual."""
    window = session.window
    session.do(window.library.add_samples)
    ask = window.show_view("ask")
    ask.question.setPlainText("How does paid leave work?")
    session.do(ask.send.click)
    for text in list(window.notices.shown):
        window.notices.dismiss(text)
    session.settle()
    window.grab().save(str(IMAGES / "ask.png"))
    yield "pictures", {}


@contextlib.contextmanager
def open_window() -> Iterator[Session]:
    app, preferences = desktop.Application.instance() or desktop.Application([]), Preferences()
    assert isinstance(app, desktop.Application)
    preferences.put("theme", "light")
    desktop.prepare(app)
    window = MainWindow(preferences)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1180, 640)
    window.show()
    desktop.collect_garbage_on_this_thread(app)
    session = Session(window)
    session.do(lambda: window.begin([]))
    yield session
    window.close()


def measure(parts: list[str], model: str, folder: Path) -> Iterator[tuple[str, object]]:
    Settings(model=model).save()
    if "launch" in parts:
        yield "launch", launch_seconds()
    with open_window() as session:
        session.longest_stall()
        for part, run in (("jobs", run_jobs), ("large", run_large_files), ("pictures", take_pictures)):
            start = time.perf_counter()
            for name, figures in run(session, folder) if part in parts else ():
                yield name, {"s": round(time.perf_counter() - start, 1), **figures, **session.longest_stall()}
                start = time.perf_counter()
    yield (
        "heavy modules in the window",
        sorted({"numpy", "openpyxl", "pymupdf", "chromadb", "torch"} & sys.modules.keys()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="auto")
    timed = ["launch", "jobs", "large"]
    parser.add_argument("--parts", nargs="+", choices=[*timed, "pictures"], default=timed)
    args = parser.parse_args()
    results = {}
    RESULTS.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CITEWELL_MODELS=str(models_folder()), CITEWELL_HOME=folder)
        for name, figures in measure(args.parts, args.model, Path(folder)):
            results[name] = figures
            print(f"{name}: {figures}", flush=True)
            RESULTS.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
