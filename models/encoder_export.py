"""Turns a sentence-transformers model into a self-contained int8 ONNX folder, once, when it is installed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from citewell.models.child import ChildDied, call_in_child
from citewell.models.encoders import FORMAT_VERSION, open_encoder
from citewell.models.errors import ModelError
from citewell.models.hub import QUIET
from citewell.models.paths import ENCODER_GRAPH, ENCODER_MANIFEST
from citewell.resources.messages import tr

_WEIGHTS, _LEAST_BYTES_APART = "model.weights", 65_536
_MAX_TOKENS = 512
_LEAST_AGREEMENT = 0.95
_ENTAILMENT_LABELS = ("entailment", "neutral", "contradiction")
_QUESTION = "How long is the new bridge?"
_PROBES = (
    "The new bridge over the river is 420 metres long and opened in May.",
    "Uzņēmuma apgrozījums 2021. gadā pieauga par 12,5 procentiem.",
    "Keep the receipt, as the warranty lasts for two years. " * 16,
    "The old bridge was closed.",
)


@dataclass
class _Source:
    """A loaded torch model, as far as exporting needs it."""

    module: Any
    tokenizer: Any
    forward: Callable[[dict[str, Any]], Any]
    max_tokens: int
    manifest: dict[str, Any] = field(default_factory=dict)


def prepare_encoder(source: Path, target: Path, kind: str, multilingual: bool, check: Callable[[], None]) -> None:
    """Exports in a child process, so that torch's memory is given back. `check` may raise to stop the work."""
    offline = {**QUIET, "HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
    try:
        problem = call_in_child(_attempt, source, target, kind, multilingual, env=offline, while_waiting=check)
    except ChildDied as death:
        problem = str(death)
    if problem:
        raise ModelError(
            tr(
                "{source}: cannot be prepared as a {kind} ({problem}). Check the free disk space, or choose "
                "another model.",
                source=source,
                kind=kind,
                problem=problem,
            )
        )


def _attempt(folder: Path, target: Path, kind: str, multilingual: bool) -> str:
    try:
        _export(folder, target, kind, multilingual)
    except Exception as error:  # Any model may be named, and the libraries fail on them in many ways.
        return f"{type(error).__name__}: {str(error)[:300]}"
    return ""


def _export(folder: Path, target: Path, kind: str, multilingual: bool) -> None:
    import torch

    options = {"dtype": torch.float32, "attn_implementation": "eager"}
    loaders = {"embedder": _embedder, "reranker": _reranker, "reader": _reader, "entailer": _entailer}
    source = loaders[kind](str(folder), options)
    target.mkdir(parents=True, exist_ok=True)
    source.tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    manifest = {"version": FORMAT_VERSION, "kind": kind, "multilingual": multilingual, **source.manifest}
    manifest["max_tokens"] = min(source.max_tokens, _MAX_TOKENS)
    texts = [(probe,) if kind == "embedder" else (_QUESTION, probe) for probe in _PROBES]
    probes = [
        source.tokenizer(*text, truncation=True, max_length=manifest["max_tokens"], return_tensors="pt")
        for text in texts
    ]
    names = [name for name in ("input_ids", "token_type_ids") if name in probes[0]]

    class Graph(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = source.module

        def forward(self, *inputs: Any) -> Any:
            return source.forward(
                {**dict(zip(names, inputs, strict=True)), "attention_mask": torch.ones_like(inputs[0])}
            )

    graph, full_precision = Graph().eval(), target / "float.onnx"
    with torch.no_grad():
        expected = [graph(*(probe[name] for name in names))[0].numpy() for probe in probes]
        example = tuple(probes[2][name] for name in names)
        axes = {name: {1: "tokens"} for name in names}
        torch.onnx.export(
            graph, example, full_precision, input_names=names, dynamic_axes=axes, dynamo=False, opset_version=17
        )
    _quantise(full_precision, target / ENCODER_GRAPH, all_in_blocks=kind == "entailer")
    full_precision.unlink()
    if kind != "embedder":  # Libraries know their vectors by the fingerprint of an embedder's whole file.
        set_weights_apart(target / ENCODER_GRAPH)
    (target / ENCODER_MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    outputs = open_encoder(kind, target, 1).outputs(texts)
    agreement = np.corrcoef([np.concatenate([row.ravel() for row in rows]) for rows in (expected, outputs)])[0, 1]
    if not agreement >= _LEAST_AGREEMENT:
        raise ValueError(f"its int8 form correlates only {agreement:.2f} with the original")


def _quantise(source: Path, target: Path, all_in_blocks: bool) -> None:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    model = onnx.load(source)
    shapes = {weights.name: weights.dims for weights in model.graph.initializer}
    products = {node.name: shapes.get(node.input[1]) for node in model.graph.node if node.op_type == "MatMul"}
    # The feed-forward layers' outputs hold outliers that one scale per tensor would flatten,
    # so the projections that read them are scaled block by block. DeBERTa, the entailers, has them in every layer.
    wide = [name for name, shape in products.items() if shape and (all_in_blocks or shape[0] > shape[1] > 2)]
    # reduce_range avoids overflow on AVX2 processors without VNNI.
    quantize_dynamic(
        model,
        target,
        ["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_exclude=wide,
    )
    rest = [name for name in products if name not in wide]
    blocks = MatMulNBitsQuantizer(
        onnx.load(target), bits=8, block_size=64, is_symmetric=True, accuracy_level=4, nodes_to_exclude=rest
    )
    blocks.process()
    onnx.save(blocks.model.model, target)


def set_weights_apart(graph: Path) -> None:
    """In a file of their own they are mapped, so only the vocabulary's rows that are used take memory.

    The small ones stay in the graph, whose fingerprint then still tells models apart.
    """
    import onnx

    model, weights = onnx.load(graph), graph.with_name(_WEIGHTS)
    weights.write_bytes(b"")  # onnx would append to an old file, and make a new one readable by its owner alone.
    onnx.save(model, graph, save_as_external_data=True, location=_WEIGHTS, size_threshold=_LEAST_BYTES_APART)


def _embedder(folder: str, options: dict[str, Any]) -> _Source:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(folder, device="cpu", local_files_only=True, model_kwargs=options)
    prompts = model.prompts or {}
    prefixes = {"query": prompts.get("query") or "", "passage": prompts.get("passage") or prompts.get("document") or ""}
    if not any(prefixes.values()) and "e5-" in folder.lower():  # The e5 models need prefixes but do not declare them.
        prefixes = {"query": "query: ", "passage": "passage: "}
    manifest = {"prefixes": prefixes, "dimensions": len(model.encode("probe"))}
    return _Source(
        model, model.tokenizer, lambda inputs: model(inputs)["sentence_embedding"], model.max_seq_length, manifest
    )


def _reranker(folder: str, options: dict[str, Any]) -> _Source:
    from sentence_transformers import CrossEncoder

    encoder = CrossEncoder(folder, device="cpu", local_files_only=True, model_kwargs=options)
    model = encoder.model
    return _Source(model, encoder.tokenizer, lambda inputs: model(**inputs).logits, encoder.tokenizer.model_max_length)


def _reader(folder: str, options: dict[str, Any]) -> _Source:
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    model = AutoModelForQuestionAnswering.from_pretrained(folder, local_files_only=True, **options)
    tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    return _Source(model, tokenizer, lambda inputs: torch.stack(model(**inputs)[:2], dim=1), tokenizer.model_max_length)


def _entailer(folder: str, options: dict[str, Any]) -> _Source:
    """Models order their labels differently, so the graph puts them in the order of `Entailment`."""
    source = _reranker(folder, options)
    places = {label.lower(): place for place, label in source.module.config.id2label.items()}
    if places.keys() != set(_ENTAILMENT_LABELS):
        raise ValueError(f"its labels are {', '.join(places)}, not {', '.join(_ENTAILMENT_LABELS)}")
    order = [places[label] for label in _ENTAILMENT_LABELS]
    return replace(source, forward=lambda inputs: source.forward(inputs)[:, order])
