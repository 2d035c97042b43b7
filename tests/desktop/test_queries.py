import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QListWidget
from support.desktop import cells
from support.tables import SHOP, cell, write_book

import citewell
from citewell.desktop.widgets.charts import Bars
from citewell.desktop.widgets.table import Table
from citewell.models.interface import Generation

QUESTION = "total amount by code in Riga"
QUERY = "SELECT code, SUM(amount) FROM orders WHERE town = 'Rīga' GROUP BY code"


@pytest.fixture
def shop(user, ready, tmp_path):
    head, *rows = SHOP["Orders"]
    orders = [head, *([*row[:4], cell(row[4] * 100, num_format="$#,##0.00")] for row in rows)]
    ready.chooser, ready.reply = lambda prompt, options: [0.999, 0.001], lambda request: QUERY
    user.drop(write_book(tmp_path / "shop.xlsx", **SHOP | {"Orders": orders}))
    return user


@pytest.fixture
def asked(shop):
    shop.type(shop.view.question, QUESTION, enter=True)
    return shop


def test_a_figure_has_one_format_in_the_table_the_chart_and_the_clipboard(asked):
    assert cells(asked.visible(Table)[0])[1] == ["D-1", "Oak desk", "$10,000.00"]
    assert "$10,000.00" in asked.visible(Bars)[0].accessibleDescription()
    asked.click("Copy")
    assert QApplication.clipboard().text().splitlines()[::2] == [
        "Code\tTitle\tSum of Amount",
        "D-1\tOak desk\t$10,000.00",
    ]


def test_a_filter_is_changed_and_run_without_the_model(asked, ready):
    ready.requests.clear()
    asked.click("Change…")
    asked.choose("Town is …", "Cēsis")
    asked.click("Run")
    assert cells(asked.visible(Table)[-1]) == [["D-1", "Oak desk", "$30,000.00"]]
    assert "where Town is Cēsis" in asked.reads() and not ready.requests


def test_sql_with_an_error_stays_open_to_be_mended(asked):
    asked.click("Change…")
    dialog = QApplication.activeModalWidget()
    asked.type(dialog.box, "SELECT MAX(prize) FROM orders")
    asked.click("Run")
    assert "There is no column prize" in asked.reads(dialog)
    asked.type(dialog.box, "SELECT MAX(quantity) FROM orders")
    asked.click("Run")
    assert asked.view.conversation.exchanges[-1].answer.text == "4" and not QApplication.activeModalWidget()


def test_an_unsure_query_is_confirmed_saved_and_deleted(shop, ready, monkeypatch):
    monkeypatch.setattr(ready, "generate", lambda *_, **__: Generation(QUERY, logprobs=(-20,)))
    ready.chooser = lambda prompt, options: [0.5, 0.5]
    shop.type(shop.view.question, QUESTION, enter=True)
    assert "Sum of Amount by Code" in shop.reads() and not shop.visible(Table)
    shop.click("Confirm")
    assert len(cells(shop.visible(Table)[0])) == 3
    shop.click("Save as an example…")
    shop.click("Save")
    assert [each.question for each in citewell.tables.list_examples(shop.view.library.name)] == [QUESTION]
    shop.pick_from_menu("More", "Saved queries…")
    shop.settle()
    shop.visible(QListWidget)[0].item(0).setCheckState(Qt.Checked)
    shop.click("OK")
    assert citewell.tables.list_examples(shop.view.library.name) == []
