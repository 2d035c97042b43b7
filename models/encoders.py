"""The encoders, run as int8 ONNX graphs so that asking never imports torch."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from citewell.models.errors import ModelError
from citewell.models.fingerprint import file_fingerprint
from citewell.models.interface import Entailment, Extract
from citewell.models.paths import ENCODER_GRAPH, ENCODER_MANIFEST
from citewell.resources.messages import tr

FORMAT_VERSION = 1
_LONGEST_EXTRACT = 30


class _Encoder:
    """Each text runs alone, a thread each: no padding, and a result never depends on its neighbours."""

    def __init__(self, folder: Path, manifest: dict[str, Any], threads: int) -> None:
        self.name = folder.name
        self.max_tokens: int = manifest["max_tokens"]
        self.multilingual: bool = manifest["multilingual"]
        self._folder, self._manifest = folder, manifest
        self._pool = ThreadPoolExecutor(threads)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        try:
            tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower.
            raise _damaged(self._folder, error) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens)
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = 3
        try:
            return onnxruntime.InferenceSession(
                self._folder / ENCODER_GRAPH, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Nor does onnxruntime.
            raise _damaged(self._folder, error) from error

    def outputs(self, inputs: Sequence[tuple[str, ...]]) -> list[NDArray[np.float32]]:
        """The graph's output for each text or pair of texts."""
        return self._run([self._tokenizer.encode(texts[0], texts[1] if texts[1:] else None) for texts in inputs])

    def _run(self, encodings: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        session = self._session
        names = {declared.name for declared in session.get_inputs()}

        def run_one(encoding: Encoding) -> NDArray[np.float32]:
            inputs = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
            return session.run(None, {name: np.array([inputs[name]], dtype=np.int64) for name in names})[0][0]

        return list(self._pool.map(run_one, encodings))


class OnnxEmbedder(_Encoder):
    @cached_property
    def fingerprint(self) -> str:
        return file_fingerprint(self._folder / ENCODER_GRAPH)

    def embed(self, texts: Sequence[str], kind: Literal["query", "passage"] = "passage") -> NDArray[np.float32]:
        if not texts:
            return np.zeros((0, self._manifest["dimensions"]), dtype=np.float32)
        prefix = self._manifest["prefixes"][kind]
        vectors = np.stack(self.outputs([(prefix + text,) for text in texts]))
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def count_tokens(self, text: str) -> int:
        encoding = self._tokenizer.encode(self._manifest["prefixes"]["passage"] + text)
        return len(encoding) + sum(map(len, encoding.overflowing))


class OnnxReranker(_Encoder):
    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(logits[-1]) for logits in self.outputs(pairs)]


class OnnxReader(_Encoder):
    def extract(self, pairs: Sequence[tuple[str, str]]) -> list[Extract]:
        encodings = [self._tokenizer.encode(*pair) for pair in pairs]
        return [_best_span(encoding, logits) for encoding, logits in zip(encodings, self._run(encodings), strict=True)]


class OnnxEntailer(_Encoder):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        weights = [np.exp(logits - logits.max()) for logits in self.outputs(pairs)]
        return [Entailment(*(row / row.sum()).tolist()) for row in weights]


def _best_span(encoding: Encoding, logits: NDArray[np.float32]) -> Extract:
    starts, ends = logits
    in_text = np.array([sequence == 1 for sequence in encoding.sequence_ids])
    allowed = np.tril(np.triu(np.outer(in_text, in_text)), _LONGEST_EXTRACT)
    scores = np.where(allowed, starts[:, None] + ends[None, :], -30.0)
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    # The first token stands for "no answer".
    return Extract(
        encoding.offsets[first][0], encoding.offsets[last][1], float(scores[first, last] - starts[0] - ends[0])
    )


def _damaged(folder: Path, reason: object) -> ModelError:
    return ModelError(
        tr(
            "{folder}: is damaged ({reason}). Remove the model {name} and download it again.",
            folder=folder,
            reason=reason,
            name=folder.name,
        )
    )


def open_encoder(kind: str, folder: Path, threads: int) -> _Encoder:
    try:
        manifest = json.loads((folder / ENCODER_MANIFEST).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise _damaged(folder, error) from error
    if manifest["version"] > FORMAT_VERSION:
        raise ModelError(tr("{folder}: was prepared by a newer Citewell. Update Citewell to use it.", folder=folder))
    if manifest["kind"] != kind:
        raise ModelError(
            tr(
                "{name} is of the kind {actual}, so it cannot be the {kind}. Choose another.",
                name=folder.name,
                actual=manifest["kind"],
                kind=kind,
            )
        )
    classes = {"embedder": OnnxEmbedder, "reranker": OnnxReranker, "reader": OnnxReader, "entailer": OnnxEntailer}
    return classes[kind](folder, manifest, threads)
