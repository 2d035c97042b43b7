"""Makes a checkpoint folder into what Citewell runs: a quantised GGUF file, or an encoder folder."""

import importlib.util
from pathlib import Path
from typing import Any

from citewell.models import installed
from citewell.models.catalogue import Kind, ModelInfo
from citewell.models.conversion.checkpoint import read_json
from citewell.models.conversion.quantise import quantise
from citewell.models.errors import ModelError
from citewell.models.progress import Reporter
from citewell.resources.messages import tr

# The unquantised GGUF file, and the quantised one beside it.
WORKING_SPACE_FACTOR = 1.6
SMALL_CHECKPOINT_BYTES = 1_500_000_000
MULTILINGUAL_VOCABULARY = 100_000


def detect_kind(config: dict[str, Any], has_modules: bool) -> Kind:
    """`has_modules` says that sentence-transformers' modules.json is there."""
    architecture = " ".join(config.get("architectures") or ())
    if "ForSequenceClassification" in architecture:
        return "entailer" if "entailment" in str(config.get("id2label")).lower() else "reranker"
    if "ForQuestionAnswering" in architecture:
        return "reader"
    generates = any(mark in architecture for mark in ("CausalLM", "LMHead", "ConditionalGeneration"))
    return "language" if generates and not has_modules else "embedder"


def can_prepare_encoders() -> bool:
    return importlib.util.find_spec("sentence_transformers") is not None


def require_preparable(config: dict[str, Any], kind: Kind, source: object) -> None:
    if kind == "language":
        from citewell.models.conversion.weights import require_llama

        require_llama(config, source)
    elif not can_prepare_encoders():
        raise ModelError(
            tr(
                "{source}: this build of Citewell cannot prepare an encoder. Get it with a Citewell installed from "
                "source, run `citewell models export` there, and import that folder here.",
                source=source,
            )
        )


def prepare(source: Path, workspace: Path, model: ModelInfo, reporter: Reporter) -> Path:
    """Gives the finished model, inside `workspace`."""
    config = read_json(source / "config.json")
    require_preparable(config, model.kind, source)
    if model.kind == "language":
        return _convert(source, workspace, model, reporter)
    from citewell.models.encoder_export import prepare_encoder

    reporter.report(tr("Preparing {name}", name=model.name))
    vocabulary = config.get("vocab_size", 0)
    target = workspace / "encoder"
    installed.delete(target)
    multilingual = model.multilingual if model.language_codes else vocabulary > MULTILINGUAL_VOCABULARY
    prepare_encoder(source, target, model.kind, multilingual, reporter.check)
    return target


def _convert(source: Path, workspace: Path, model: ModelInfo, reporter: Reporter) -> Path:
    from citewell.models.conversion.weights import write_gguf

    size = sum(file.stat().st_size for file in source.glob("*.safetensors"))
    # Four bits cost a small model too much of its quality.
    quantisation = model.quantisation or ("Q8_0" if size < SMALL_CHECKPOINT_BYTES else "Q4_K_M")
    unquantised, quantised = workspace / "unquantised.gguf", workspace / "quantised.gguf"
    try:
        installed.require_space(workspace, int(size * WORKING_SPACE_FACTOR))
        write_gguf(
            source,
            unquantised,
            model.name,
            lambda done, total: reporter.report(tr("Converting {name}", name=model.name), done, total),
        )
        reporter.report(tr("Quantising {name} to {quantisation}", name=model.name, quantisation=quantisation))
        quantise(unquantised, quantised, quantisation, reporter.check)
    finally:
        unquantised.unlink(missing_ok=True)
    return quantised
