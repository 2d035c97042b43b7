import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from citewell.resources import language_files

script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "translations.py")))


@pytest.mark.parametrize("language", language_files("messages.po"))
def test_nothing_is_left_untranslated(language):
    missing = script.missing(language_files("messages.po")[language], script.phrases())
    assert not missing, "Run scripts/translations.py and translate what it lists."


def test_phrases_are_gathered_from_each_way_of_marking_one():
    source = 'A = later("one"); tr("two {n}", n=tr(A)); messages.tr_in(code, "three"); print("no")'
    assert sorted(script.phrases_in(source)) == ["one", "three", "two {n}"]


def test_an_update_keeps_translations_and_lists_the_absent_and_the_faulty(tmp_path):
    path = tmp_path / "messages.po"
    path.write_text('msgid "Yes"\nmsgstr "Jā"\n\nmsgid "p. {page}"\nmsgstr "{lapa}. lpp."\n', encoding="utf-8")
    wanted = ["No", "Yes", "p. {page}"]
    script.update(path, wanted)
    assert script.missing(path, wanted) == ["No", "p. {page}"] and 'msgid "No"' in path.read_text("utf-8")
