import importlib
import subprocess
from pathlib import Path

import pytest

FAILED = subprocess.CompletedProcess([], 1)


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    monkeypatch.delenv("CITEWELL_LLAMA_WHEEL", raising=False)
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


def test_a_python_without_wheels_is_named_before_anything_is_compiled(script, monkeypatch, tmp_path):
    environment, commands = script("environment"), []
    monkeypatch.setattr(environment, "program", lambda name, venv: tmp_path)
    monkeypatch.setattr(subprocess, "run", lambda command, **options: commands.append(command) or FAILED)
    with pytest.raises(SystemExit, match="has no wheel for Python"):
        environment.create(tmp_path)
    assert [command for command in commands if "--only-binary" not in command] == []


def test_on_windows_llama_cpp_is_built_in_a_folder_at_the_drives_root(script, monkeypatch, tmp_path):
    folders = []
    monkeypatch.setenv("SYSTEMDRIVE", str(tmp_path))
    monkeypatch.setattr(script("llama_wheel"), "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(subprocess, "run", lambda command, env, **options: folders.append(Path(env["TMP"])) or FAILED)
    with pytest.raises(SystemExit, match="could not be built"):
        script("llama_wheel").llama_wheel(Path("python"), "1.0", portable=True)
    [folder] = folders
    assert folder.parent == tmp_path and len(f"C:/{folder.name}") <= 11 and not folder.exists()


def test_the_mac_bundle_is_built_for_an_older_macos_than_the_builders(script, monkeypatch):
    wheels = script("llama_wheel")
    monkeypatch.setattr(wheels.sys, "platform", "darwin")
    assert wheels._portable_options()["CMAKE_OSX_DEPLOYMENT_TARGET"] == "14.0"
