import ast
import inspect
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
BUILD = "from setuptools import build_meta; build_meta.build_{}('dist')"
NO_LINKS = "import os, unittest.mock; os.symlink = unittest.mock.Mock(side_effect=PermissionError); "
BUILDS = {
    "wheel": BUILD.format("wheel"),
    "editable": BUILD.format("editable"),
    "editable without links": NO_LINKS + BUILD.format("editable"),
}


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


def test_the_manual_lists_each_public_name():
    manual = (ROOT / "docs" / "python-api.md").read_text("utf-8")
    modules = [value for name in dir(citewell) if inspect.ismodule(value := getattr(citewell, name))]
    names = {*dir(citewell), *(name for module in modules for name in getattr(module, "__all__", ()))}
    assert sorted(name for name in names if f"`{name}`" not in manual) == []


def install(kind, folder):
    """Builds a copy of the sources, and unpacks it into a bare environment. Gives that environment's Python."""
    source = folder / "source"
    for name in ("api", "desktop", "engine", "models", "resources"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / file, source)
    subprocess.run([sys.executable, "-c", BUILDS[kind]], cwd=source, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(next(folder.glob("venv/[Ll]ib/**/site-packages")))
    return folder / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


@pytest.mark.parametrize("kind", BUILDS)
def test_mypy_finds_the_faults_in_a_program_against_an_installed_package(kind, tmp_path):
    check = [sys.executable, "-m", "mypy", "--strict", "--python-executable", install(kind, tmp_path), "-c", PROGRAM]
    faults = subprocess.run(check, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    assert [line.split(":")[1] for line in faults.splitlines() if ": error:" in line] == ["3", "4", "5", "6"], faults


@pytest.mark.parametrize("kind", ["editable", "editable without links"])
def test_an_editable_install_runs_new_and_replaced_files(kind, tmp_path):
    folder = tmp_path / "Bērziņš"
    python = install(kind, folder)
    for file in ("api/new.py", "api/pages.py", "engine/new.py"):
        (folder / "source" / file).unlink(missing_ok=True)
        (folder / "source" / file).write_text("print('ran')")
    program = "import citewell.new, citewell.pages, citewell.engine.new"
    assert subprocess.check_output([python, "-c", program], cwd=tmp_path, text=True).split() == ["ran"] * 3


def test_installing_again_deletes_nothing_that_looks_like_a_folder_among_the_links(tmp_path):
    """Under Wine, a link to the sources looks like one."""
    install("editable", tmp_path)
    [links] = tmp_path.glob("source/build/editable/*/citewell")
    (kept := links / "linked" / "module.py").parent.mkdir()
    kept.touch()
    subprocess.run([sys.executable, "-c", BUILDS["editable"]], cwd=tmp_path / "source", check=True, capture_output=True)
    assert kept.exists()
