"""Gets one model from the hub: chooses its files, downloads them and prepares the result."""

import dataclasses
import re
from pathlib import Path

from citewell.models import catalogue, hub, installed, preparation
from citewell.models.catalogue import Kind, ModelInfo
from citewell.models.conversion.checkpoint import read_json
from citewell.models.errors import ModelError
from citewell.models.gguf_header import check_language_model
from citewell.models.hub import Address, RemoteFile, download
from citewell.models.progress import Reporter
from citewell.resources.messages import tr

PREFERRED_QUANTISATIONS = ("q4_k_m", "q4_0", "q4_k_s", "q5_k_m", "q6_k", "q8_0")
CHECKPOINT_SUFFIXES = (".json", ".txt", ".model", ".jinja", ".safetensors")
# Files at the top, and sentence-transformers' numbered module folders.
_CHECKPOINT_PLACE = re.compile(r"(\d+_\w+/)?(?!consolidated)[^/]+")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|imatrix\.gguf|-\d{5}-of-\d{5}")


def fetch(model: ModelInfo, kind: Kind | None, workspace: Path, reporter: Reporter) -> Path:
    """Gives the finished model, inside `workspace`. Without a `kind`, the repository's files decide."""
    try:
        return _fetch(model, kind, workspace, reporter)
    except hub.Refused:
        if (checkpoint := catalogue.checkpoint_of(model.name)) is None:
            raise
    text = tr("The hub refused the GGUF file of {name}, so its checkpoint of {size} MB will be converted")
    reporter.report(text.format(name=model.name, size=checkpoint.download_mb))
    return _fetch(checkpoint, kind, workspace, reporter)


def _fetch(model: ModelInfo, kind: Kind | None, workspace: Path, reporter: Reporter) -> Path:
    reporter.report(tr("Looking up {name} (licence: {licence})", name=model.name, licence=model.licence or "?"))
    files, snapshot = _list_files(model, reporter), workspace / "download"
    has_gguf = any(file.path.endswith(".gguf") for file in files)
    # Some encoders' repositories carry a GGUF file too. Their module folders give them away.
    is_encoder = any(file.path == "modules.json" or file.path.startswith("1_") for file in files)
    wants_gguf = model.file or (has_gguf and not model.quantisation and not is_encoder)
    if wants_gguf and kind in (None, "language"):
        chosen = _choose_gguf(files, model)
        download([chosen], snapshot, model.name, reporter)
        check_language_model(snapshot / chosen.path)
        return snapshot / chosen.path
    files = [f for f in files if f.path.endswith(CHECKPOINT_SUFFIXES) and _CHECKPOINT_PLACE.fullmatch(f.path)]
    paths = [file.path for file in files]
    if "config.json" not in paths or not any(path.endswith(".safetensors") for path in paths):
        raise ModelError(
            tr(
                "{repository} holds neither a GGUF file nor a safetensors model. Choose another.",
                repository=model.repository,
            )
        )
    # The small file comes first, so that nobody downloads gigabytes that cannot be converted.
    download([files[paths.index("config.json")]], snapshot, model.name, Reporter(cancel=reporter.cancel))
    config = read_json(snapshot / "config.json")
    kind = kind or preparation.detect_kind(config, "modules.json" in paths)
    preparation.require_preparable(config, kind, model.repository)
    for leftover in ("unquantised.gguf", "quantised.gguf", "encoder"):
        installed.delete(workspace / leftover)
    working_space = int(sum(file.size for file in files) * preparation.WORKING_SPACE_FACTOR)
    download(files, snapshot, model.name, reporter, working_space)
    return preparation.prepare(snapshot, workspace, dataclasses.replace(model, kind=kind), reporter)


def _list_files(model: ModelInfo, reporter: Reporter) -> list[RemoteFile]:
    try:
        return hub.list_files(Address(model.repository, model.revision), reporter)
    except hub.Refused as refusal:
        pinned_by_catalogue = model.title and model.revision != "main"
        if refusal.status != 404 or not pinned_by_catalogue:
            raise
    # Mirrors often keep only the newest revision.
    reporter.report(tr("The tested revision of {name} is not there; taking the newest", name=model.name))
    return hub.list_files(Address(model.repository), reporter)


def _choose_gguf(files: list[RemoteFile], model: ModelInfo) -> RemoteFile:
    whole = [file for file in files if file.path.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(file.path)]
    whole.sort(key=lambda file: (file.path != model.file, file.size))
    for wanted in (model.file.lower(),) if model.file else (*PREFERRED_QUANTISATIONS, ""):
        as_a_word = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}")
        for file in whole:
            if as_a_word.search(file.path.lower()):
                return file
    held = ", ".join(file.path for file in whole) or "-"
    raise hub.Refused(
        tr(
            "{repository} lacks that model as a single GGUF file. It has: {held}",
            repository=model.repository,
            held=held,
        )
    )
