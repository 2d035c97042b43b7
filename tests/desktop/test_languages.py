import pytest

import citewell
from citewell.resources.messages import LANGUAGE_VARIABLE


@pytest.mark.parametrize(
    ("language", "welcome", "complaint"),
    [("Deutsch", "Willkommen bei Citewell", "ist leer (0 Bytes)"), ("Latviešu", "Laipni lūdzam", "ir tukšs (0 baitu)")],
)
def test_the_window_and_the_engine_speak_the_chosen_language(start, tmp_path, language, welcome, complaint):
    user = start()
    user.choose("Language", language)
    user.settle()
    assert welcome in user.reads()
    (tmp_path / "empty.pdf").touch()
    (skipped,) = citewell.add(tmp_path / "empty.pdf").skipped
    assert skipped.reason.startswith(complaint)


@pytest.mark.parametrize(("code", "message"), [("de", "Meinten Sie chunk_size?"), ("lv", "Vai domājāt chunk_size?")])
def test_a_command_speaks_the_language_that_the_environment_names(cli, monkeypatch, code, message):
    monkeypatch.setenv(LANGUAGE_VARIABLE, code)
    assert cli("list", "--set", "chunksize=500")[1]["error"].endswith(message)
