import pytest
from released import commands, stored


@pytest.fixture
def release():
    """Whose data `user` holds. A test parametrises it to try the others."""
    return stored.RELEASES[0]


@pytest.fixture
def user(release, scripted, tmp_path, monkeypatch):
    """The working folder of someone who used a release, with their data folder in use."""
    stored.unpack(release, tmp_path)
    commands.install_models(tmp_path / "models")
    commands.script(scripted)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CITEWELL_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return tmp_path
