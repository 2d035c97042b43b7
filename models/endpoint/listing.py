"""Finds out which program answers at an address, and what it says of its model."""

import hashlib
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote

from citewell.models.endpoint.connection import Connection
from citewell.models.errors import ModelError
from citewell.resources.messages import tr

# Where a server does not say. Ollama and LM Studio decode a few requests at most, and vLLM very many.
_USUAL_PARALLEL, _VLLM_PARALLEL = 4, 16
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Listing:
    api: Literal["llama-server", "ollama", "openai"]
    model: str
    weights: str
    """All that the server tells of them."""
    context_size: int = 0
    """0 when unknown."""
    parallel: int = _USUAL_PARALLEL
    template: str = ""
    bos: str = ""
    eos: str = ""

    @property
    def fingerprint(self) -> str:
        facts = self.api, self.model, self.weights, self.context_size, self.template
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def identify(connection: Connection) -> Listing:
    address = connection.address
    entry = _chosen(connection)
    if listing := _of_llama_server(connection, entry) or _of_ollama(connection, entry["id"]):
        return listing
    # vLLM gives its context in the usual list, and LM Studio in a list of its own.
    loaded = _named(connection.look_up_if_there(f"{address.root}/api/v0/models").get("data"), "id").get(entry["id"], {})
    weights = repr((address.base, entry.get("root"), loaded.get("quantization")))
    context_size = entry.get("max_model_len") or loaded.get("loaded_context_length") or 0
    parallel = _VLLM_PARALLEL if entry.get("owned_by") == "vllm" else _USUAL_PARALLEL
    return Listing("openai", entry["id"], weights, context_size, parallel)


def _named(entries: object, key: str) -> dict[str, dict[str, Any]]:
    listed = entries if isinstance(entries, list) else []
    return {each[key]: each for each in listed if isinstance(each, dict) and isinstance(each.get(key), str)}


def _chosen(connection: Connection) -> dict[str, Any]:
    """Among several models none is guessed, since the order of the list changes."""
    address = connection.address
    entries = _named(connection.look_up_if_there(f"{address.base}/models").get("data"), "id")
    if not entries:  # Many endpoints serve one model and list none; any name does for those.
        return {"id": address.model or "default"}
    names = [name for name in entries if "embed" not in name.lower()]
    wanted = (address.model, f"{address.model}:latest") if address.model else names if len(names) == 1 else ()
    if name := next((name for name in wanted if name in entries), None):
        return entries[name]
    raise ModelError(
        tr(
            "Name one of the server's models after its address, as in {example}. It has: {names}.",
            example=f"{address.base}#{next(iter(names or entries))}",
            names=", ".join(list(entries)[:_NAMES_SHOWN]),
        )
    )


def _of_llama_server(connection: Connection, entry: dict[str, Any]) -> Listing | None:
    if entry.get("owned_by") != "llamacpp":
        return None
    properties = connection.look_up_if_there(f"{connection.address.root}/props?model={quote(entry['id'], safe='')}")
    if "chat_template" not in properties:
        return None
    return Listing(
        "llama-server",
        entry["id"],
        repr((properties.get("model_path"), entry.get("meta"))),
        properties.get("default_generation_settings", {}).get("n_ctx", 0),
        properties.get("total_slots", 1),
        *(properties.get(name, "") for name in ("chat_template", "bos_token", "eos_token")),
    )


def _of_ollama(connection: Connection, name: str) -> Listing | None:
    root = connection.address.root
    entry = _named(connection.look_up_if_there(f"{root}/api/tags").get("models"), "name").get(name, {})
    if not entry.get("digest"):
        return None
    if entry.get("remote_host"):
        text = tr("Ollama would send the passages for {name} on to {host}. Choose a model that it runs itself.")
        raise ModelError(text.format(name=name, host=entry["remote_host"]))
    facts = connection.look_up_if_there(f"{root}/api/show", {"model": name}).get("model_info") or {}
    return Listing("ollama", name, entry["digest"], facts.get(f"{facts.get('general.architecture')}.context_length", 0))
