import re
import sys
from pathlib import Path

from citewell.models.paths import model_folders

SCRIPT = Path(__file__).parents[2] / "scripts" / "bundle" / "installer.nsi"


def test_the_installer_deletes_no_folder_that_may_be_the_users():
    assert set(re.findall(r'RMDir /r "(.*?)"', SCRIPT.read_text("utf-8"))) == {r"$INSTDIR\_internal"}


def test_the_installed_models_and_the_users_are_both_found(tmp_path, monkeypatch):
    assert r'SetOutPath "$INSTDIR\_internal\models"' in SCRIPT.read_text("utf-8")
    with monkeypatch.context() as bundle:
        for name, value in {"frozen": True, "platform": "win32", "executable": str(tmp_path / "citewell.exe")}.items():
            bundle.setattr(sys, name, value, raising=False)
        assert model_folders()[1:] == [tmp_path / "_internal" / "models", tmp_path / "models"]
