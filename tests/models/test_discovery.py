import json
from pathlib import Path

import platformdirs
import pytest
from support.hub import write_gguf
from support.tiny_models import write_tiny_model

import citewell
from citewell.models import discovery, loading, manage
from citewell.models.discovery import folders
from citewell.models.errors import ModelError

FILES = {
    "lmstudio:qwen3-4b-instruct-2507-q4_k_m": ".lmstudio/models/unsloth/Qwen3/Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
    "lmstudio:moved": "other disk/someone/moved/moved.gguf",
    "gpt4all:phi": "local/nomic.ai/GPT4All/Phi.gguf",
    "jan:jan-nano": "roaming/Jan/data/llamacpp/models/Jan-nano/model.gguf",
    "huggingface:tiny-q8_0": ".cache/huggingface/hub/models--someone--tiny/snapshots/abc/tiny-Q8_0.gguf",
}


def made(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """A home folder in which five programs keep models, and some files that are none."""
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(platformdirs, "user_data_path", lambda roaming: tmp_path / ("roaming" if roaming else "local"))
    for name in ("XDG_CACHE_HOME", "HF_HUB_CACHE", "HF_HOME", "OLLAMA_MODELS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(
        discovery,
        "folders",
        lambda: {
            name: [each for each in places if each.is_relative_to(tmp_path)] for name, places in folders().items()
        },
    )
    for place in FILES.values():
        write_gguf(made(tmp_path / place))
    (tmp_path / ".lmstudio/settings.json").write_text(json.dumps({"downloadsFolder": str(tmp_path / "other disk")}))
    write_gguf(tmp_path / ".lmstudio/models/mmproj.gguf", tokens=())
    (tmp_path / ".lmstudio/models/unfinished.gguf").write_bytes(b"GGUF")
    ollama = tmp_path / ".ollama/models"
    write_tiny_model(made(ollama / "blobs/sha256-ab"))
    for tag, digest in (("latest", "sha256:ab"), ("deleted", "sha256:cd")):
        layers = [{"mediaType": "application/vnd.ollama.image.model", "digest": digest}]
        made(ollama / "manifests/registry.ollama.ai/library/tiny" / tag).write_text(json.dumps({"layers": layers}))
    (ollama / "manifests/registry.ollama.ai/library/tiny/.DS_Store").write_bytes(b"\xff\x00")
    return tmp_path


def test_each_programs_models_are_listed_and_none_is_chosen_automatically(computer, cli):
    found = {model.name: model for model in citewell.models.found()}
    expected = {"ollama:tiny:latest": ".ollama/models/blobs/sha256-ab", **FILES}
    assert {name: model.path for name, model in found.items()} == {n: computer / p for n, p in expected.items()}
    assert found["lmstudio:qwen3-4b-instruct-2507-q4_k_m"].licence == "Apache-2.0"
    assert {row["name"] for row in cli("models", "list")[1] if row["found_in"]} == expected.keys()
    with pytest.raises(ModelError, match="No language model is installed"):
        manage.language_model_file("auto")


def test_one_is_run_where_it_is_and_never_changed_or_deleted(computer):
    before = {file: file.read_bytes() for file in computer.rglob("*") if file.is_file()}
    model = loading.language_model("ollama:tiny", context_size=512, threads=1, gpu_layers=0)
    assert model.count_tokens("abc") == 3 and "ollama:tiny:latest failed its self-check" in model.warning
    loading.unload()
    with pytest.raises(ModelError, match="belongs to Ollama"):
        manage.remove("ollama:tiny")
    assert {file: file.read_bytes() for file in computer.rglob("*") if file.is_file()} == before


def test_one_that_its_program_has_deleted_is_named(computer):
    with pytest.raises(ModelError, match="Ollama has no model ollama:tiny:deleted"):
        manage.language_model_file("ollama:tiny:deleted")
