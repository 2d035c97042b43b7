import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import citewell

ROOT = Path(__file__).parents[2]
PROGRAM = """\
import citewell
right: str = citewell.ask("Who?", docs="reports").text
citewell.ask("Who?", library=3)
citewell.asc("Who?")
citewell.workbook.template(pth="tests.xlsx")
citewell.models.get(3)
"""


def test_importing_loads_no_engine():
    script = "import sys, citewell; print(*(name for name in sys.modules if name.startswith('citewell')))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["citewell"]


def test_the_names_that_load_are_the_names_that_have_types():
    tree = ast.parse(Path(citewell.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and "citewell" in node.module]
    typed = {alias.name: node.module for node in imports for alias in node.names}
    assert typed.keys() == set(dir(citewell))
    for name, module in typed.items():
        assert getattr(citewell, name) is getattr(sys.modules[module], name)


@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_mypy_finds_the_faults_in_a_program_against_an_installed_package(kind, tmp_path, monkeypatch):
    source = tmp_path / "source"
    for folder in ("api", "desktop", "engine", "models", "resources"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / file, source)
    build = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    check = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python, "-c", PROGRAM]
    faults = subprocess.run(check, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    assert [line.split(":")[1] for line in faults.splitlines() if ": error:" in line] == ["3", "4", "5", "6"], faults
