import importlib
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return importlib.import_module


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ([], []),
        (
            ["ask", "Who?", "--model", "smollm2-360m", "--set", "reader=none"],
            ["--model=smollm2-360m", "--set=reader=none"],
        ),
        (["search", "bridge"], ["search"]),
        (["models", "import", "folder"], None),
        (["ask", "--help"], None),
    ],
)
def test_start_fetches_only_what_the_command_needs(script, arguments, wanted):
    assert script("start").models_to_get(arguments) == wanted


def test_a_wheel_is_not_reused_on_another_processor_or_with_other_options(script, monkeypatch):
    wheels = script("llama_wheel")
    native, portable = wheels.wheel_folder("1.0", portable=False), wheels.wheel_folder("1.0", portable=True)
    monkeypatch.setattr(wheels, "processor_features", lambda: "another processor")
    assert wheels.wheel_folder("1.0", portable=False) != native
    assert wheels.wheel_folder("1.0", portable=True) == portable
    monkeypatch.setenv("CMAKE_ARGS", "-DSOME_OPTION=ON")
    assert wheels.wheel_folder("1.0", portable=True) != portable


def test_set_up_runs_again_only_when_something_changed(script, monkeypatch, tmp_path):
    environment, installs = script("environment"), []
    lock = tmp_path / "requirements.lock"
    lock.write_text("llama-cpp-python==1.0\n")
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(environment, "LOCK", lock)
    monkeypatch.setattr(environment, "program", lambda name: lock)
    monkeypatch.setattr(environment, "create", lambda venv: None)
    monkeypatch.setattr(environment, "pip", lambda venv, *arguments: installs.append(arguments[-1]))
    monkeypatch.setattr(environment.system_packages, "install", lambda for_tests: None)
    for extras in ([], [], ["dev"], [], ["dev"]):
        environment.set_up(extras)
    lock.write_text("llama-cpp-python==2.0\n")
    environment.set_up()
    assert installs == [".", ".[dev]", ".[dev]"]
