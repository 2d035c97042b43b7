"""Imports models from files and folders, and exports them for a computer that is never online."""

import dataclasses
import filecmp
import hashlib
import itertools
import json
import os
import shutil
from pathlib import Path

from citewell.models import catalogue, installed, preparation
from citewell.models.catalogue import Kind, ModelInfo
from citewell.models.conversion.checkpoint import read_json
from citewell.models.errors import ModelError
from citewell.models.gguf_header import check_language_model
from citewell.models.progress import ByteMeter, Reporter
from citewell.resources.messages import tr

MANIFEST = "citewell-models.json"
MANIFEST_FORMAT = 1
BLOCK = 1 << 22


def import_from(path: Path, name: str | None, kind: Kind | None, quantisation: str, reporter: Reporter) -> list[Path]:
    if not path.exists():
        raise ModelError(
            tr("{path} does not exist. Give a GGUF file, a checkpoint folder or an exported folder.", path=path)
        )
    if path.is_file() and path.suffix in (".safetensors", ".json"):
        path = path.parent
    if path.is_file() or installed.is_encoder(path):
        return [_import_copy(path, name, reporter)]
    if (path / "config.json").is_file() and (any(path.glob("*.safetensors")) or not installed.models_in(path)):
        return [_import_checkpoint(path, name, kind, quantisation, reporter)]
    sources = installed.models_in(path)
    if not sources:
        raise ModelError(
            tr("{path} holds no models. Give a GGUF file, a checkpoint folder or an exported folder.", path=path)
        )
    if name and len(sources) > 1:
        raise ModelError(
            tr(
                "{path} holds several models, which cannot share the name {name}. Import one of them.",
                path=path,
                name=name,
            )
        )
    return [_import_copy(source, name, reporter) for source in sources]


def export_to(folder: Path, models: list[Path], reporter: Reporter) -> None:
    """Adds to an earlier export, if `folder` is one."""
    if any(model.parent.resolve() == folder.resolve() for model in models):
        raise ModelError(tr("{folder} is the models folder itself. Export to another folder.", folder=folder))
    folder.mkdir(parents=True, exist_ok=True)
    installed.require_space(folder, sum(map(installed.size_of, models)))
    checksums = _read_checksums(folder)
    for model in models:
        target = folder / model.name
        if target.exists() and model.name not in checksums and not _same_content(model, target):
            raise ModelError(tr("{target} is in the way. Export to an empty folder.", target=target))
        # On Windows, what is moved out of a TemporaryDirectory stays closed to other users.
        staging = folder / ".partial"
        try:
            copy, manifest = staging / model.name, staging / MANIFEST
            checksums[model.name] = _copy(model, copy, tr("Exporting {name}", name=model.name), reporter)
            manifest.write_text(json.dumps({"format": MANIFEST_FORMAT, "sha256": checksums}, indent=2))
            installed.delete(target)
            copy.replace(target)
            manifest.replace(folder / MANIFEST)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _import_copy(source: Path, name: str | None, reporter: Reporter) -> Path:
    if source.is_file():
        check_language_model(source)
    name = _usable_name(name or source.name, "language" if source.is_file() else installed.describe(source).kind)
    present = installed.locate(name)
    if present and _same_content(source, present):
        return present
    with installed.workspace(name, reporter) as workspace:
        installed.require_space(workspace, installed.size_of(source))
        copy = workspace / "copy"
        installed.delete(copy)
        checksums = _copy(source, copy, tr("Importing {name}", name=name), reporter)
        if checksums != _read_checksums(source.parent).get(source.name, checksums):
            raise ModelError(
                tr("{source} has changed or been damaged since it was exported. Export it again.", source=source)
            )
        return _place_beside_namesakes(copy, name)


def _import_checkpoint(
    source: Path, name: str | None, kind: Kind | None, quantisation: str, reporter: Reporter
) -> Path:
    kind = kind or preparation.detect_kind(read_json(source / "config.json"), (source / "modules.json").is_file())
    # The hub client's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
    own_name = source.parent.parent.name.rpartition("--")[2] if source.parent.name == "snapshots" else source.name
    name = _usable_name(name or own_name, kind)
    model = catalogue.find(name) or ModelInfo(name, kind)
    model = dataclasses.replace(model, quantisation=quantisation or model.quantisation)
    with installed.workspace(name, reporter) as workspace:
        return _place_beside_namesakes(preparation.prepare(source, workspace, model, reporter), name)


def _usable_name(wanted: str, kind: Kind) -> str:
    name = installed.local_name(wanted) or "model"
    entry = catalogue.find(name)
    reserved = name in ("auto", "none", "same", "search") or (entry is not None and entry.kind != kind)
    return f"{name}-{kind}" if reserved else name


def _place_beside_namesakes(made: Path, name: str) -> Path:
    """An import never overwrites a different, working model: it takes the next free number."""
    for number in itertools.count(1):
        numbered = name if number == 1 else f"{name}-{number}"
        present = installed.locate(numbered)
        if present and _same_content(made, present):
            return present
        if present is None or not installed.is_whole(present):
            break
    return installed.place(made, numbered)


def _parts(model: Path) -> dict[str, Path]:
    """A model's files by their place in it, without the hidden ones that file managers add."""
    files = [file for file in installed.files_of(model) if file == model or not file.name.startswith(".")]
    return {file.relative_to(model).as_posix(): file for file in files}


def _same_content(one: Path, other: Path) -> bool:
    ones, others = _parts(one), _parts(other)
    return ones.keys() == others.keys() and all(filecmp.cmp(ones[part], others[part], shallow=False) for part in ones)


def _copy(source: Path, target: Path, stage: str, reporter: Reporter) -> dict[str, str]:
    """Copies a file or a folder, and gives the checksum of each part."""
    meter, checksums = ByteMeter(reporter, stage, installed.size_of(source)), {}
    for part, file in _parts(source).items():
        (target / part).parent.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256()
        with file.open("rb") as original, (target / part).open("wb") as copy:
            while block := original.read(BLOCK):
                copy.write(block)
                digest.update(block)
                meter.move_to(meter.done + len(block))
            copy.flush()
            os.fsync(copy.fileno())
        checksums[part] = digest.hexdigest()
    return checksums


def _read_checksums(folder: Path) -> dict[str, dict[str, str]]:
    manifest = read_json(folder / MANIFEST, required=False)
    if manifest.get("format", MANIFEST_FORMAT) != MANIFEST_FORMAT:
        raise ModelError(tr("{folder} was exported by a newer Citewell. Update this one.", folder=folder))
    return dict(manifest.get("sha256", {}))
