import pytest
from support.libraries import write_text
from support.manual import MANUAL

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library


@pytest.fixture
def ask(scripted, tmp_path):
    def ask(question, *replies, **options):
        scripted.replies = list(replies)
        return respond(question, library, **options)

    with open_library(Settings(), docs=[write_text(tmp_path / "manual.md", MANUAL)]) as library:
        yield ask
