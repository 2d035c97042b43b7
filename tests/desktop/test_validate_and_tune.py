import re
import threading

import pytest
from PySide6.QtWidgets import QApplication
from support.desktop import cells, wait_until
from support.tuning import SCRAPS, TOWNS, make_test_set

from citewell.engine.base.settings import Settings
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.history import read_runs, read_weights


def year_of_the_bridge(request):
    towns = re.findall(r"bridge of (\w+) built", request.prompt.text)
    return str(1800 + TOWNS.index(towns[-1])) if towns else ""


@pytest.fixture
def book(tmp_path, ready):
    ready.reply = year_of_the_bridge
    return make_test_set(tmp_path, TOWNS[:4])


def test_a_dropped_workbook_is_run_compared_and_reweighed(user, book):
    user.drop(book)
    view = user.view
    assert user.window.current == "validate" and len(cells(view.rows.table)) == 4 and not read_runs(book)
    user.click("Run")
    assert view.headline.figure.text() == f"{read_runs(book)[0].score:.1f}"
    assert (view.rows.true.text, view.rows.given.toPlainText()) == ("1800", "1800 [matched]")
    for source in ("The true source", "The cited source"):
        user.choose("Which source", source)
        wait_until(lambda: view.rows.page.viewer.canvas.pictures)
    user.click("Failures only")
    assert cells(view.rows.table) == []

    user.window.workspace.use_settings(Settings(refusal_threshold=1))
    user.click("Run")
    assert [result for _, result, _ in cells(view.rows.table)] == ["Wrong"] * 4
    user.open_tab("History")
    assert [point.y for point in view.history.plot.points] == pytest.approx([run.score for run in read_runs(book)])
    user.open_tab("Compare runs")
    assert "0 fixed, 4 broken, of 4 rows" in user.reads() and "refusal_threshold: 0.5 → 1" in user.reads()

    user.open_tab("Weights")
    before = read_weights(book).to_dict()
    view.weights.fields["wrong_refusal"].setValue(40)
    user.settle()
    assert "With these weights: 40.0" in user.reads()
    user.click("Save to the workbook")
    assert read_weights(book).to_dict() == {**before, "wrong_refusal": 40} and view.headline.figure.text() == "40.0"


def test_rows_fill_in_live_and_the_run_resumes_after_a_restart(user, start, ready, tmp_path):
    book, closing = make_test_set(tmp_path, TOWNS[:12]), threading.Event()

    def slow_at_the_end(request):
        assert TOWNS[11] not in request.prompt.messages[-1].text.rpartition("In which")[2] or closing.wait(60)
        return year_of_the_bridge(request)

    ready.reply = slow_at_the_end
    user.drop(book)
    user.click("Run", settle=False)
    wait_until(lambda: "so far" in user.reads() and "Validating tests.xlsx" in user.reads(user.window.job_bar))
    assert 0 < len(cells(user.view.rows.table)) < 12
    threading.Timer(0.2, closing.set).start()
    user.window.close()
    assert not read_runs(book)

    user = start()
    assert user.window.current == "validate" and len(cells(user.view.rows.table)) == 12 and len(read_runs(book)) == 1
    assert len(ready.requests) < 24


def test_tests_are_generated_and_imported(user, book, tmp_path):
    user.drop(book)
    user.click("Generate tests…")
    QApplication.activeModalWidget().count.setValue(2)
    for name in ("Questions from the documents", "Typing mistakes", "Generate"):
        user.click(name)
    assert [case.kind for case in read_cases(book)[4:]] == ["typos", "typos"] and len(cells(user.view.rows.table)) == 6

    (tmp_path / "raw.csv").write_text("question,answer\nWho built the bridge?,Masons\n")
    user.drop(tmp_path / "raw.csv")
    user.click("Import as tests")
    user.answer_file_dialog(book)
    assert cells(user.view.rows.table)[-1][0] == "Who built the bridge?"


def test_every_kind_of_generated_test_is_offered(qapp):
    from citewell.desktop.views.validate.generating import kind_names
    from citewell.engine.validation.generation.kinds import KINDS

    assert tuple(kind_names()) == KINDS


def test_tuning_plots_its_trials_and_one_click_applies_the_best(ready, start, tmp_path):
    SCRAPS.save()
    user = start(make_test_set(tmp_path, TOWNS[:8]))
    user.go("Tune")
    user.view.trials.setValue(4)
    user.click("Search only")
    user.click("Tune")
    view = user.view
    assert len(view.plot.points) == len(cells(view.table)) == len(view.tuning.trials) >= 4
    assert "that the search never saw" in user.reads() and view.tuning.changes
    user.click("Use the best settings")
    assert Settings.load() == user.window.workspace.settings == view.tuning.best.settings
    user.click("Undo", within=user.window.notices)
    assert Settings.load() == SCRAPS
