from types import SimpleNamespace

import pytest
from support.libraries import write_text

from citewell.engine.asking.respond import respond
from citewell.engine.asking.warming import read_ahead
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library

TEXT = "# Leave\n\nEmployees get 26 days of paid leave each year.\n\n# Parking\n\nA space costs 40 euros."
QUESTION = "How many days of paid leave do employees get?"


def read_half(tmp_path, monkeypatch, is_plugged=True, **settings):
    monkeypatch.setattr("psutil.sensors_battery", lambda: SimpleNamespace(power_plugged=is_plugged))
    library = open_library(Settings(**settings), docs=[write_text(tmp_path / "rules.md", TEXT)])
    read_ahead(QUESTION[:27], library)
    return library


def test_what_is_read_ahead_opens_the_prompt_of_the_whole_question(scripted, tmp_path, monkeypatch):
    scripted.replies = ["26 days"]
    with read_half(tmp_path, monkeypatch) as library:
        assert respond(QUESTION, library).text == "26 days"
    [ahead] = scripted.read_ahead
    assert "26 days of paid leave" in ahead.text and scripted.requests[0].prompt.text.startswith(ahead.text)


@pytest.mark.parametrize("how", [{"is_plugged": False}, {"model": "http://127.0.0.1:8080/v1"}])
def test_nothing_is_read_ahead_on_battery_or_by_a_server(scripted, tmp_path, monkeypatch, how):
    with read_half(tmp_path, monkeypatch, **how):
        assert scripted.usage.prompt_tokens == 0
