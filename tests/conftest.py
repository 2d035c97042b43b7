import functools
import json
import os
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings as hypothesis_settings
from support.scripted import ScriptedModel, WordEmbedder, WordEntailer, WordReranker

from citewell.engine.base.settings import Settings
from citewell.engine.cli.main import main
from citewell.models.profile import Profile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # Offscreen, Qt finds no fonts there by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("seeded")

TEST_MODELS = Path(os.environ.get("CITEWELL_TEST_MODELS") or platformdirs.user_cache_path("citewell") / "test-models")
TEST_MODEL = "smollm2-360m"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test can reach the user's data or models."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CITEWELL_HOME", str(folder))
    monkeypatch.delenv("CITEWELL_MODELS", raising=False)
    monkeypatch.setattr("citewell.models.discovery.folders", dict)
    return folder


@pytest.fixture
def scripted(monkeypatch):
    """Puts a ScriptedModel, which it returns, and word-matching encoders in place of the real ones."""
    from citewell.engine.asking import planning, routing
    from citewell.engine.grid import guessing
    from citewell.models import loading

    model, embedders = ScriptedModel(), functools.cache(WordEmbedder)
    monkeypatch.setattr(loading, "language_model", lambda name, **options: model)
    monkeypatch.setattr(loading, "language_model_fingerprint", lambda name: model.fingerprint)
    monkeypatch.setattr(loading, "profile", lambda name, **options: Profile())
    monkeypatch.setattr(loading, "encoder_fingerprint", lambda name: name)
    monkeypatch.setattr(loading, "embedder", lambda name, **options: embedders(name))
    monkeypatch.setattr(loading, "reranker", lambda name, **options: WordReranker())
    monkeypatch.setattr(loading, "reader", lambda name, **options: None)
    monkeypatch.setattr(loading, "entailer", lambda name, **options: WordEntailer())
    # Hashed words mean nothing, so a question's wording alone chooses its route.
    for module in (planning, guessing):
        monkeypatch.setattr(
            module, "chances_of_labels", lambda question, _, *topic: routing.chances_of_labels(question, None, *topic)
        )
    return model


@pytest.fixture
def real(home, monkeypatch):
    """Settings for a real quantised model and the real encoders, which are fetched once and kept."""
    from citewell.models import manage

    monkeypatch.setenv("CITEWELL_MODELS", str(TEST_MODELS))
    settings = Settings(model=TEST_MODEL)
    for name in (settings.model, *settings.encoders):
        manage.get(name)
    return settings


def pytest_collection_modifyitems(items):
    for item in items:
        if "real" in item.fixturenames:
            item.add_marker(pytest.mark.real)


@pytest.fixture
def cli(capsys):
    """Runs a command with --json in this process; gives (status, parsed stdout, stderr)."""

    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out), err

    return run
