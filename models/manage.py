"""Finding, fetching, importing, exporting and removing models.

Only `get` and `ensure_ready` use the network, and only for what is missing.
"""

import difflib
from collections.abc import Sequence
from pathlib import Path
from threading import Event

from citewell.models import catalogue, discovery, installed
from citewell.models.catalogue import KINDS, Kind, ModelInfo
from citewell.models.conversion.quantise import QUANTISATIONS
from citewell.models.endpoint import address as servers
from citewell.models.errors import ModelError
from citewell.models.gguf_header import starts_like_gguf
from citewell.models.hub import Address, Refused
from citewell.models.paths import models_folder
from citewell.models.progress import OnProgress, Reporter
from citewell.resources.messages import tr

AUTO = "auto"


def list_models() -> list[ModelInfo]:
    """The catalogue, then any other installed models."""
    models = {entry.name: entry for entry in catalogue.entries()}
    return list((models | {model.name: model for model in _installed_models()}).values())


def recommend(language: str = "en") -> ModelInfo:
    """The language model to offer on this computer, for documents in `language`."""
    name = catalogue.candidates(language)[0].name
    return next(model for model in list_models() if model.name == name)


def missing_encoders() -> list[str]:
    return [name for name in catalogue.default_encoders() if not installed.locate(name)]


def is_ready() -> bool:
    """Whether some language model and the encoders that jobs need are installed."""
    return _best_installed() is not None and all(map(catalogue.is_optional, missing_encoders()))


def language_model(name: str) -> ModelInfo:
    """What a setting names: `auto`, a model's name, a path or a server's address. No server is asked."""
    if servers.is_address(name):
        address = servers.Address.parse(name)
        return ModelInfo(str(address), title=address.model or address.base, on_server=True)
    return discovery.find(name) or installed.describe(language_model_file(name))


def short_name(name: str) -> str:
    """For the record of a result: a file without its folders, and anything else as it is."""
    return name if servers.is_address(name) else Path(name).name


def language_model_file(name: str) -> Path:
    """The GGUF file for `auto`, a model's name or a path."""
    if name == AUTO:
        if best := _best_installed():
            return best
        raise ModelError(
            tr(
                "No language model is installed. Get one in the window's Models view, or run `citewell models "
                "get auto`."
            )
        )
    if elsewhere := discovery.find(name):
        assert elsewhere.path
        return elsewhere.path
    given = Path(name).expanduser()
    if given.is_file():
        return given.absolute()
    found = installed.locate(name)
    if found and found.is_file():
        return found
    if found:
        raise ModelError(
            tr("{name} is an encoder, not a language model. `citewell models list` shows the choices.", name=name)
        )
    raise _not_installed(name)


def encoder_folder(name: str) -> Path:
    found = installed.locate(name)
    if found and found.is_dir():
        return found
    if found:
        raise ModelError(
            tr("{name} is a language model, not an encoder. `citewell models list` shows the choices.", name=name)
        )
    given = Path(name).expanduser()
    if installed.is_encoder(given):
        return given.absolute()
    raise _not_installed(name)


def get(
    name: str, *, kind: Kind | None = None, progress: OnProgress | None = None, cancel: Event | None = None
) -> Path:
    """Fetches exactly one model, by catalogue name or Hugging Face repository, unless it is installed."""
    try:
        return _get(name, kind, Reporter(progress, cancel))
    except Refused as refusal:
        raise Refused(f"{refusal} {_next_choice(name)}".strip(), refusal.status) from None


def ensure_ready(
    model: str = AUTO,
    *,
    encoders: Sequence[str] | None = None,
    language: str = "en",
    progress: OnProgress | None = None,
    cancel: Event | None = None,
) -> ModelInfo:
    """Fetches what a job lacks, and gives the language model.

    With `auto`, a refused model is reported through `progress` and the next one is tried, and one that does not know
    `language` is the last resort even if it is installed. `encoders` are the default ones unless named.
    """
    if model == AUTO:
        ready = installed.describe(_get_first_offered(language, Reporter(progress, cancel)))
    else:
        try:
            ready = language_model(model)
        except ModelError:
            ready = installed.describe(get(model, kind="language", progress=progress, cancel=cancel))
    get_encoders(catalogue.default_encoders() if encoders is None else encoders, Reporter(progress, cancel))
    return ready


def get_encoders(names: Sequence[str], reporter: Reporter) -> None:
    for name in (each for each in names if each != "none" and not installed.is_encoder(Path(each))):
        try:
            get(name, progress=reporter.on_progress, cancel=reporter.cancel)
        except ModelError as error:
            if not catalogue.is_optional(name):
                raise
            reporter.report(tr("Going on without {name}. {reason}", name=name, reason=error))


def import_model(
    path: str | Path,
    *,
    name: str | None = None,
    kind: Kind | None = None,
    quantisation: str | None = None,
    progress: OnProgress | None = None,
    cancel: Event | None = None,
) -> list[ModelInfo]:
    """Installs a GGUF file, a checkpoint folder, or all of an exported folder. Language models are listed first."""
    from citewell.models import transfer

    _check_choice("kind", kind, KINDS)
    quantisation = (quantisation or "").upper()
    _check_choice("quantisation", quantisation, QUANTISATIONS)
    source = Path(path).expanduser()
    source = source.resolve() if source.name in ("", "..") else source.absolute()
    paths = transfer.import_from(source, name, kind, quantisation, Reporter(progress, cancel))
    return sorted(map(installed.describe, paths), key=lambda model: KINDS.index(model.kind))


def export_models(
    folder: str | Path, names: Sequence[str] = (), *, progress: OnProgress | None = None, cancel: Event | None = None
) -> list[ModelInfo]:
    """Copies every installed model, or the named ones and the default encoders, to a folder for `import_model`."""
    from citewell.models import transfer

    paths = list(installed.all_models().values())
    if names:
        wanted = {_locate(name) for name in names} | {installed.locate(name) for name in catalogue.default_encoders()}
        paths = [path for path in paths if path in wanted]
    if not paths:
        raise ModelError(tr("No models are installed, so there is nothing to export. Run `citewell models get auto`."))
    folder = Path(folder).expanduser().absolute()
    transfer.export_to(folder, paths, Reporter(progress, cancel))
    return [installed.describe(folder / path.name) for path in paths]


def remove(name: str) -> ModelInfo:
    """Deletes an installed model, or an unfinished download of it. Gives the model as it was."""
    if elsewhere := discovery.find(name):
        raise ModelError(tr("{name} belongs to {program}. Remove it there.", name=name, program=elsewhere.found_in))
    local = installed.local_name(name)
    unfinished = installed.partial_folder(local)
    if local and not installed.locate(name) and unfinished.is_dir():
        model = ModelInfo(local, path=unfinished)
    else:
        model = installed.describe(_locate(name))
    assert model.path
    if model.path.is_dir() and not model.path.is_relative_to(models_folder()):
        raise ModelError(tr("{name} came with Citewell, which needs it and could not fetch it again.", name=name))
    with installed.workspace(local, Reporter()):
        installed.delete(model.path)
    return model


def _installed_models() -> list[ModelInfo]:
    return [installed.describe(path) for path in installed.all_models().values()]


def _best_installed(language: str | None = None) -> Path | None:
    """The largest language model that fits in memory, or else the smallest."""
    models = [m for m in _installed_models() if m.path and m.path.is_file() and starts_like_gguf(m.path)]
    models = [model for model in models if language is None or model.knows(language)]
    models.sort(key=lambda model: (not model.fits_memory, -model.size_mb if model.fits_memory else model.size_mb))
    return models[0].path if models else None


def _locate(name: str) -> Path:
    found = installed.locate(name)
    if found is None:
        raise ModelError(
            tr("No model named {name} is installed. `citewell models list` shows those that are.", name=name)
        )
    return found


def _get(name: str, kind: Kind | None, reporter: Reporter) -> Path:
    def present() -> Path | None:
        found = installed.locate(name)
        return found if found and installed.is_whole(found) else None

    _check_choice("kind", kind, KINDS)
    if found := present():
        return found
    from citewell.models.fetching import fetch

    model = _source_of(name)
    with installed.workspace(model.name, reporter, resumable=True) as workspace:
        # Another process may have fetched it while this one waited for the workspace.
        return present() or installed.place(
            fetch(model, model.kind if model.title else kind, workspace, reporter), model.name
        )


def _source_of(name: str) -> ModelInfo:
    local = installed.local_name(name)
    if entry := catalogue.find(local):
        return entry
    address = Address.parse(name)
    if address is None or Path(name).exists():
        raise _not_installed(name)
    return ModelInfo(local, repository=address.repository, revision=address.revision, file=address.file)


def _get_first_offered(language: str, reporter: Reporter) -> Path:
    candidates = catalogue.candidates(language)
    for candidate in candidates:
        if present := _best_installed(language if candidate.knows(language) else None):
            return present
        try:
            return _get(candidate.name, "language", reporter)
        except Refused as refusal:
            reporter.report(tr("Going on without {name}. {reason}", name=candidate.name, reason=refusal))
    if present := _best_installed():
        return present
    raise Refused(
        tr(
            "The hub refused every model that was tried ({names}). Get a GGUF file some other way, and run "
            "`citewell models import FILE`.",
            names=", ".join(candidate.name for candidate in candidates),
        )
    )


def next_after(name: str, language: str = "en") -> ModelInfo | None:
    """The model to offer when the hub refuses `name`."""
    entry = catalogue.find(name)
    if entry is None:
        return None
    others = [other for other in catalogue.entries() if other.kind == entry.kind]
    if entry.kind == "language":
        others = catalogue.candidates(language)
    later = others[others.index(entry) + 1 :] if entry in others else others
    return later[0] if later else None


def _next_choice(name: str) -> str:
    if (other := next_after(name)) is None:
        return ""
    offer = tr(
        "The next choice is {title} ({size} MB): run `citewell models get {name}`.",
        title=other.title,
        size=other.download_mb,
        name=other.name,
    )
    return offer if other.kind == "language" else f"{offer} {tr('Then set {setting} to it.', setting=other.kind)}"


def _not_installed(name: str) -> ModelError:
    given = Path(name).expanduser()
    if program := discovery.PROGRAMS.get(name.partition(":")[0]):
        text = tr("{program} has no model {name} on this computer. Choose another model.")
        return ModelError(text.format(program=program, name=name))
    if name.strip() and given.exists():
        return ModelError(
            tr('{name} is not an installed model. Run `citewell models import "{name}"` first.', name=name)
        )
    if entry := catalogue.find(name):
        return ModelError(
            tr(
                "The model {name} is not installed. Get it in the window's Models view, or run `citewell "
                "models get {name}` ({size} MB).",
                name=entry.name,
                size=entry.download_mb,
            )
        )
    if given.is_absolute() or name.startswith(".") or given.suffix.lower() == ".gguf":
        return ModelError(tr("The model file {name} does not exist. Check the path.", name=name))
    if "/" in name:
        return ModelError(
            tr("{name} is not installed. If it is on Hugging Face, run `citewell models get {name}`.", name=name)
        )
    nearest = difflib.get_close_matches(name.lower(), [model.name for model in list_models()], n=1)
    if nearest:
        return ModelError(tr("There is no model named {name}. Did you mean {nearest}?", name=name, nearest=nearest[0]))
    return ModelError(tr("There is no model named {name}. `citewell models list` shows the choices.", name=name))


def _check_choice(option: str, value: str | None, choices: Sequence[str]) -> None:
    if value and value not in choices:
        raise ModelError(
            tr(
                "The {option} must be one of {names}, not {value}.",
                option=option,
                names=", ".join(choices),
                value=value,
            )
        )
