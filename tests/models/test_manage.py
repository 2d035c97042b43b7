import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.hub import write_encoder, write_gguf

import citewell
from citewell.engine.base.settings import Settings
from citewell.models import catalogue, installed, manage
from citewell.models.errors import Cancelled, ModelError
from citewell.models.gguf_header import check_language_model


def test_the_catalogue_is_complete_and_agrees_with_the_settings():
    for entry in catalogue.entries():
        assert all((entry.title, entry.repository, entry.size_mb, entry.memory_gb, entry.licence, entry.languages))
        assert installed.local_name(entry.repository) == entry.name
    assert catalogue.default_encoders() == list(Settings().encoders)


@pytest.mark.parametrize(
    ("memory", "language", "name"),
    [(8.2, "en", "llama-3.2-3b"), (4, "en", "llama-3.2-1b"), (8.2, "lv", "qwen3-4b"), (2, "lv", "llama-3.2-1b")],
)
def test_the_recommendation_follows_memory_and_language(monkeypatch, memory, language, name):
    monkeypatch.setattr(catalogue, "total_memory_gb", lambda: memory)
    assert manage.recommend(language).name == name


def test_auto_takes_the_largest_model_that_fits(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "total_memory_gb", lambda: 6)
    for megabytes, name in enumerate(["smollm2-135m", "llama-3.2-1b", "llama-3.1-8b"], 1):
        manage.import_model(write_gguf(tmp_path / f"{name}.gguf", 1000 * megabytes))
    assert manage.language_model_file("auto").name == "llama-3.2-1b.gguf"


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("auto", "citewell models get auto"),
        ("qwen3-4b", "citewell models get qwen3-4b"),
        ("smollm2-17b", "Did you mean smollm2-1.7b"),
        ("gone/model.gguf", "Check the path"),
        ("someone/model", "citewell models get someone/model"),
    ],
)
def test_a_missing_model_names_the_cure(name, cure):
    with pytest.raises(ModelError, match=cure):
        manage.language_model_file(name)


@given(st.text(max_size=200))
def test_a_name_stays_inside_the_models_folder(text):
    name = installed.local_name(text)
    assert Path(name).name == name and not name.startswith(".")


def test_import_list_and_remove_on_the_command_line(cli, tmp_path):
    source = write_gguf(tmp_path / "Mans modelis ā.GGUF")
    status, model, said = cli("models", "import", source)
    assert (status, model["name"]) == (0, "mans-modelis-ā")
    assert "citewell models get search" in said
    assert [(row["name"], row["path"]) for row in cli("models", "list")[1] if row["installed"]] == [
        (model["name"], model["path"])
    ]
    assert cli("models", "remove", model["name"])[0] == 0
    assert source.exists() and not Path(model["path"]).exists()
    assert cli("models", "remove", model["name"])[0] == 2


def test_a_catalogue_file_fetched_by_hand_gets_its_catalogue_name(tmp_path):
    (model,) = citewell.models.import_(write_gguf(tmp_path / "Qwen3-4B-Instruct-2507-Q4_K_M.gguf"))
    assert (model.name, model.licence) == ("qwen3-4b", "Apache-2.0")


def test_an_import_never_overwrites_another_model(tmp_path):
    names = [manage.import_model(write_gguf(tmp_path / "model.gguf", seed=seed))[0].name for seed in (1, 2, 1, 2)]
    assert names == ["model", "model-2", "model", "model-2"]


def test_a_file_cut_anywhere_is_refused(tmp_path):
    path = write_gguf(tmp_path / "model.gguf", kilobytes=1)
    whole = path.read_bytes()
    check_language_model(path)
    for size in (*range(200), len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(ModelError, match=r"model\.gguf"):
            manage.import_model(path)


def test_other_files_and_folders_are_refused(tmp_path):
    with pytest.raises(ModelError, match="holds no models"):
        manage.import_model(tmp_path)
    with pytest.raises(ModelError, match="not a language model"):
        manage.import_model(write_gguf(tmp_path / "projector.gguf", tokens=()))


@pytest.fixture
def exported(tmp_path, monkeypatch, cli):
    """An exported folder, on a computer that has no models."""
    for name in ("wanted", "other"):
        manage.import_model(write_gguf(tmp_path / f"{name}.gguf", 3000))
    for name in catalogue.default_encoders():
        manage.import_model(write_encoder(tmp_path / name, catalogue.find(name).kind))
    folder = tmp_path / "zibatmiņa" / "modeļi"
    assert cli("models", "export", folder, "wanted")[1]["path"] == str(folder)
    monkeypatch.setenv("CITEWELL_MODELS", str(tmp_path / "offline"))
    return folder


def test_an_exported_folder_makes_another_computer_ready(exported):
    (exported / catalogue.default_encoders()[0] / ".DS_Store").write_bytes(b"added by a file manager")
    assert not manage.is_ready()
    assert [model.name for model in manage.import_model(exported)] == ["wanted", *catalogue.default_encoders()]
    assert manage.is_ready()


@pytest.mark.parametrize("program", ["citewell.exe", "Citewell.app/Contents/MacOS/citewell"])
def test_a_bundle_finds_a_models_folder_beside_it(exported, monkeypatch, program):
    exported.rename(exported.with_name("models"))
    monkeypatch.setattr(sys, "executable", str(exported.parent / program))
    assert not manage.is_ready()
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert manage.is_ready()


def test_an_appimage_finds_models_beside_its_file_and_keeps_their_encoders(exported, monkeypatch, tmp_path):
    exported.rename(exported.with_name("models"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "mounted" / "citewell"))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("APPIMAGE", str(exported.with_name("Citewell.AppImage")))
    with pytest.raises(ModelError, match="came with Citewell"):
        manage.remove(catalogue.default_encoders()[0])
    assert manage.is_ready()


def test_damage_on_the_way_is_noticed(exported):
    damaged = exported / "wanted.gguf"
    damaged.write_bytes(damaged.read_bytes()[:-4] + b"oops")
    with pytest.raises(ModelError, match="since it was exported"):
        manage.import_model(exported)
    assert installed.locate("wanted") is None


def test_a_cancelled_import_leaves_nothing(exported, tmp_path):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        manage.import_model(exported / "wanted.gguf", cancel=cancel, progress=lambda *_: cancel.set())
    assert installed.size_of(tmp_path / "offline") == 0


def test_an_export_leaves_other_files_alone(tmp_path):
    manage.import_model(write_gguf(tmp_path / "model.gguf"))
    theirs = write_gguf(tmp_path / "model.gguf", seed=5).read_bytes()
    with pytest.raises(ModelError, match="in the way"):
        manage.export_models(tmp_path)
    assert (tmp_path / "model.gguf").read_bytes() == theirs


def test_a_build_without_torch_says_how_to_bring_an_encoder(monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text('{"architectures": ["BertModel"]}')
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match=r"cannot prepare an encoder.*models export"):
        manage.import_model(tmp_path)
