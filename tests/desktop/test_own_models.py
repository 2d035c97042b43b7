"""Models that the user has already: those of other programs, and one on a server."""

import shutil

import pytest
from PySide6.QtWidgets import QLineEdit, QPushButton
from support.desktop import cells
from support.hub import write_encoder, write_gguf
from support.model_server import ChatStandIn

from citewell import setup
from citewell.engine.base.settings import Settings
from citewell.models import catalogue, discovery


@pytest.fixture(autouse=True)
def encoders(home):
    for name in catalogue.default_encoders():
        write_encoder(home / "models" / name, catalogue.find(name).kind)


def name_a_server(user, address, action="Use for answers"):
    user.go("Models")
    user.pick_from_menu("Add a model", "On your own server…")
    user.type(user.visible(QLineEdit)[0], address)
    user.click(action)


def test_the_first_start_leads_to_another_programs_model_which_cannot_be_removed(start, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "folders", lambda: {"lmstudio": [tmp_path]})
    write_gguf(tmp_path / "Theirs.gguf")
    user = start()
    user.click("Choose one")
    assert cells(user.view.table)[0][:2] == ["theirs", "In LM Studio"]
    user.view.table.choose(lambda model: model.found_in)
    assert "Remove…" not in [each.text() for each in user.visible(QPushButton)]
    user.click("Use this model")
    assert Settings.load().model == "lmstudio:theirs" and cells(user.view.table)[0][1] == "In use"
    assert user.window.workspace.models.ready


def test_the_missing_search_models_are_offered_with_a_model_of_the_users_own(start, home):
    shutil.rmtree(home / "models")
    user = start()
    with ChatStandIn("vllm") as server:
        name_a_server(user, server.url)
    assert "search your documents add 2.4 GB" in user.notices and user.button("Download", user.window.notices)


def test_a_server_on_this_computer_is_tried_used_and_checked(start):
    user = start()
    with ChatStandIn("lmstudio") as server:
        name_a_server(user, server.url)
        assert Settings.load().model == server.url and user.window.workspace.models.ready
        assert "It gives no probabilities" in user.notices and not user.window.banner.isVisible()
        user.view.table.choose(lambda model: model.on_server)
        user.pick_from_menu("Check", "Latviešu")
        user.settle()
    assert "Latviešu: 8 of 38 tasks were right" in user.reads()


@pytest.mark.parametrize(("action", "setting"), [("Use for answers", "model"), ("Use as the judge", "judge_model")])
def test_the_window_says_that_passages_go_to_another_computer_until_it_is_removed(start, monkeypatch, action, setting):
    monkeypatch.setattr(setup, "is_this_computer", lambda host: False)
    with ChatStandIn("vllm") as server:
        name_a_server(start(), server.url, action)
    user = start()
    assert getattr(Settings.load(), setting) == server.url
    assert "passages of your documents are sent to 127.0.0.1" in user.reads(within=user.window.banner)
    user.go("Models")
    user.view.table.choose(lambda model: model.on_server)
    user.click("Remove…")
    user.click("Remove")
    assert Settings.load() == Settings() and not user.window.banner.isVisible()


def test_a_server_that_fails_or_an_address_with_a_key_changes_nothing(start, home):
    user = start()
    with ChatStandIn("vllm", ["one", "two"]) as server:
        name_a_server(user, server.url)
        name_a_server(user, f"{server.url}?key=secret-123")
    assert "It has: one, two" in user.notices and "may hold no password or key" in user.notices
    assert Settings.load() == Settings()
    assert not any(b"secret-123" in file.read_bytes() for file in home.rglob("*") if file.is_file())
