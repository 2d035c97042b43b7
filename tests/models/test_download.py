import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from support import hub as support
from support.hub import Hub, SocksProxy, write_encoder, write_gguf

from citewell.models import catalogue, encoder_export, loading, manage, preparation
from citewell.models.errors import Cancelled, ModelError

hub = support.hub
NAME = "llama-3.2-3b"


@pytest.fixture
def content(hub, tmp_path):
    data = write_gguf(tmp_path / "served.gguf", kilobytes=3000).read_bytes()
    hub.offer(NAME, data)
    return data


@pytest.fixture
def encoders(hub, monkeypatch):
    """The hub offers the default encoders; gives what each export was asked to do."""
    asked = []

    def prepare(source, target, kind, multilingual, check):
        asked.append((kind, multilingual, sorted(p.relative_to(source).as_posix() for p in source.rglob("*.*"))))
        write_encoder(target, kind)

    monkeypatch.setattr(encoder_export, "prepare_encoder", prepare)
    monkeypatch.setattr(preparation, "can_prepare_encoders", lambda: True)
    for name in catalogue.default_encoders():
        hub.repositories[catalogue.find(name).repository] = {"config.json": b"{}", "model.safetensors": b"weights"}
    return asked


def installed_names():
    return [model.name for model in manage.list_models() if model.installed]


def test_a_download_reports_progress_and_is_not_repeated(hub, content):
    seen = []
    path = manage.get(NAME, progress=lambda stage, done, total: seen.append((done, total)))
    assert path.read_bytes() == content
    assert (0, 4) in seen and seen[-1] == (4, 4)
    hub.requests.clear()
    assert manage.get(NAME) == path
    assert hub.requests == []


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_dropped_connection_is_taken_up_again(hub, content, honours_ranges):
    hub.cut_after, hub.honours_ranges = [1_500_000], honours_ranges
    assert manage.get(NAME).read_bytes() == content
    assert [wanted for _, wanted in hub.downloads()] == [None, "bytes=1000000-"]


def test_a_full_disk_is_named_and_the_download_resumes_later(hub, content):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, usual[1]))
    try:
        with pytest.raises(ModelError, match=r"free space.*is kept"):
            manage.get(NAME)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert installed_names() == []
    assert manage.get(NAME).read_bytes() == content
    assert hub.downloads()[-1][1] == "bytes=2000000-"


def test_a_cancelled_download_is_kept_until_it_is_removed(hub, content, home):
    cancel, hub.cut_after = threading.Event(), [1_500_000, 0, 0, 0]
    with pytest.raises(Cancelled):
        manage.get(NAME, cancel=cancel, progress=lambda stage, done, total: done == 1 and cancel.set())
    assert installed_names() == []
    assert [part.stat().st_size for part in home.rglob("*.gguf")] == [1_000_000]
    manage.remove(NAME)
    assert not list(home.rglob("*.gguf"))


def test_a_wrong_checksum_discards_the_file(hub, content):
    hub.corrupts = True
    with pytest.raises(ModelError, match="checksum"):
        manage.get(NAME)
    assert installed_names() == []
    hub.corrupts = False
    assert manage.get(NAME).read_bytes() == content


def test_a_damaged_model_is_fetched_again(hub, content):
    manage.get(NAME).write_bytes(content[:-1])
    assert manage.get(NAME).read_bytes() == content


def test_free_disk_is_checked_before_downloading(hub, content, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=len(content)))
    with pytest.raises(ModelError, match="Free some space"):
        manage.get(NAME)
    assert hub.downloads() == []


def test_two_at_once_download_once(hub, content):
    with ThreadPoolExecutor(2) as pool:
        assert [path.read_bytes() for path in pool.map(manage.get, [NAME, NAME])] == [content, content]
    assert len(hub.downloads()) == 1


def test_the_hub_gets_the_token_but_no_telemetry_and_its_storage_no_token(hub, content, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    with Hub() as hub.storage:
        hub.storage.offer(NAME, content)
        manage.get(NAME)
    assert {headers["Authorization"] for _, headers in hub.requests} == {"Bearer secret"}
    assert all(re.fullmatch(r"citewell/\S+; hf_hub/\S+; python/\S+", sent["User-Agent"]) for _, sent in hub.requests)
    assert [headers["Authorization"] for _, headers in hub.storage.requests] == [None]


def test_the_system_proxy_is_used(hub, content, monkeypatch):
    with Hub() as proxy:
        proxy.offer(NAME, content)
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        manage.get(NAME)
    assert hub.requests == []
    assert proxy.requests[0][0].startswith(hub.url)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_is_used(hub, content, monkeypatch, scheme):
    with SocksProxy(hub) as proxy:
        monkeypatch.setenv("http_proxy", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert manage.get(NAME).read_bytes() == content
    assert proxy.connections == len(hub.requests) > 0


def test_a_proxy_that_cannot_be_used_is_named(hub, content, monkeypatch):
    monkeypatch.setenv("http_proxy", hub.url.replace("http", "socks4"))
    with pytest.raises(ModelError, match="proxy is of a kind other than HTTP or SOCKS5"):
        manage.get(NAME)


@pytest.mark.parametrize("variable", ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"])
def test_a_rejected_token_is_named_by_its_variable(hub, content, monkeypatch, variable):
    monkeypatch.setenv(variable, "expired")
    with pytest.raises(ModelError, match=f"Renew {variable}, or unset it.$"):
        manage.get(NAME)


def test_the_token_of_an_old_login_stops_no_public_model_and_is_named_for_a_gated_one(hub, content, home):
    (home / "hub").mkdir()
    (home / "hub" / "token").write_text("expired")
    assert manage.get(NAME).read_bytes() == content
    with pytest.raises(ModelError, match=f"earlier login left in {re.escape(str(home / 'hub' / 'token'))}"):
        manage.get("gemma-3-4b")


def test_the_makers_gguf_is_preferred_and_the_checkpoint_converted_only_without_it(hub, content, monkeypatch):
    def convert(source, workspace, model, reporter):
        assert (model.quantisation, (source / "model.safetensors").read_bytes()) == ("Q4_K_S", b"weights")
        return write_gguf(workspace / "quantised.gguf")

    monkeypatch.setattr(preparation, "_convert", convert)
    checkpoint = {"config.json": b'{"model_type": "smollm3"}', "model.safetensors": b"weights"}
    hub.repositories["HuggingFaceTB/SmolLM3-3B"], stages = checkpoint, []
    converted = manage.get("smollm3-3b", progress=lambda stage, *_: stages.append(stage))
    assert any("6168 MB will be converted" in stage for stage in stages)
    hub.offer("smollm3-3b", content)
    assert manage.get("HuggingFaceTB/SmolLM3-3B") == converted and converted.read_bytes() != content
    manage.remove("smollm3-3b")
    hub.requests.clear()
    assert manage.get("smollm3-3b").read_bytes() == content
    assert hub.downloads() == [("SmolLM3-Q4_K_M.gguf", None)]


@pytest.mark.parametrize(
    ("status", "said", "advice", "may_try_another"),
    [
        (401, "Invalid username or password.", "private or gated", True),
        (403, "Access is restricted.", "accept its licence", True),
        (429, "", "in a few minutes", False),
    ],
)
def test_the_advice_fits_the_hubs_answer(hub, status, said, advice, may_try_another):
    hub.refusal = status, {"X-Error-Message": said}
    with pytest.raises(ModelError, match=advice) as caught:
        manage.get(NAME)
    assert ("next choice" in str(caught.value)) == may_try_another


def test_a_refusal_offers_the_next_model(hub, cli):
    status, result, _ = cli("models", "get", NAME)
    assert status == 2
    assert "refused" in result["error"] and "citewell models get smollm3-3b" in result["error"]


def test_auto_falls_back_says_so_and_brings_the_encoders(hub, encoders, cli, tmp_path):
    hub.offer("qwen3-4b", write_gguf(tmp_path / "served.gguf").read_bytes())
    status, result, said = cli("models", "get", "auto")
    assert (status, result["name"]) == (0, "qwen3-4b")
    assert said.count("Going on without") == 2
    assert [(kind, multilingual) for kind, multilingual, _ in encoders] == [
        ("embedder", True),
        ("embedder", True),
        ("reranker", True),
        ("reranker", False),
        ("reader", False),
        ("entailer", True),
    ]
    hub.requests.clear()
    assert cli("models", "get")[1]["path"] == result["path"]
    assert manage.is_ready() and hub.requests == []


def test_auto_settles_for_a_model_without_the_language_only_when_it_must(hub, content, encoders, cli):
    assert cli("models", "get", "auto")[1]["warning"] == ""
    settled = cli("models", "get", "auto", "--language", "lv")[1]
    assert settled["name"] == NAME and "not trained for the language lv" in settled["warning"]
    assert loading.writes_well(NAME, "de") and not loading.writes_well(NAME, "lv")
    hub.offer("gemma-3-4b", content)
    assert cli("models", "get", "auto", "--language", "lv-LV")[1]["name"] == "gemma-3-4b"


def test_being_offline_is_not_a_refusal(hub):
    hub.__exit__()
    with pytest.raises(ModelError, match="Check the connection"):
        manage.ensure_ready()


def test_a_mirror_without_the_tested_revision_gives_its_newest(hub, encoders, cli):
    hub.only_main = True
    status, _, said = cli("models", "get", "search")
    assert status == 0 and "taking the newest" in said
    assert installed_names() == catalogue.default_encoders()


@pytest.mark.parametrize(
    ("asked", "file"),
    [
        ("someone/Tiny-GGUF", "tiny-Q4_K_M.gguf"),
        ("someone/Tiny-GGUF:q8_0", "tiny-Q8_0.gguf"),
        ("someone/Tiny-GGUF:F16", "tiny-f16.gguf"),
        ("https://huggingface.co/someone/Tiny-GGUF/blob/main/tiny-bf16.gguf?download=true", "tiny-bf16.gguf"),
    ],
)
def test_any_gguf_repository_works_and_is_found_again_by_its_address(hub, tmp_path, asked, file):
    names = ["mmproj-Q4_K_M.gguf", "tiny-bf16.gguf", "tiny-f16.gguf", "tiny-Q8_0.gguf", "tiny-Q4_K_M.gguf"]
    files = {name: write_gguf(tmp_path / name, seed=seed).read_bytes() for seed, name in enumerate(names)}
    hub.repositories["someone/Tiny-GGUF"] = files
    assert manage.get(asked).read_bytes() == files[file]
    assert manage.language_model_file(asked).read_bytes() == files[file]


def test_any_encoder_repository_works_without_its_other_formats(hub, encoders):
    config = json.dumps({"architectures": ["BertForSequenceClassification"], "vocab_size": 250_000}).encode()
    wanted = {"1_Pooling/config.json": b"{}", "config.json": config, "model.safetensors": b"1", "vocab.txt": b""}
    unwanted = dict.fromkeys(["pytorch_model.bin", "onnx/config.json", "../outside.json", "model.gguf"], b"{}")
    hub.repositories["someone/ranker"] = wanted | unwanted
    assert manage.get("someone/ranker") == manage.encoder_folder("someone/ranker")
    assert encoders == [("reranker", True, sorted(wanted))]


def test_weights_that_cannot_be_converted_are_not_downloaded(hub):
    config = json.dumps({"architectures": ["Qwen3ForCausalLM"], "model_type": "qwen3"}).encode()
    hub.repositories["someone/other"] = {"config.json": config, "model.safetensors": b"weights"}
    with pytest.raises(ModelError, match="only Llama checkpoints"):
        manage.get("someone/other")
    assert hub.downloads() == [("config.json", None)]
