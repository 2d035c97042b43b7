"""One loaded model and its context, through llama.cpp's own calls."""

import ctypes
import sys
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from citewell.models.errors import Cancelled, ModelError
from citewell.models.llama import backends
from citewell.resources.messages import tr

BATCH_SIZE = 256
MAX_OUTPUTS = 64
_ABORTED = 2
_BFLOAT16 = 30  # Of ggml_type.
_LONG_BATCH = 12  # Shorter batches end too soon to be worth interrupting.
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
_NO_DEVICES = (ctypes.c_void_p * 1)()
_recent_log: deque[str] = deque(maxlen=200)

Logits = NDArray[np.float32]


class Entry(NamedTuple):
    """One token of a batch."""

    token: int
    position: int
    sequence: int
    wants_logits: bool


@llama.llama_log_callback
def _keep_log(level: int, text: bytes, _: object) -> None:
    _recent_log.append(text.decode(errors="replace").strip())


llama.llama_log_set(_keep_log, None)


def _last_error() -> str:
    return next((line for line in _recent_log if "error" in line.lower()), "no reason given")


class Vocabulary:
    def __init__(self, model: llama.llama_model_p) -> None:
        self.pointer = llama.llama_model_get_vocab(model)
        self.size: int = llama.llama_vocab_n_tokens(self.pointer)
        self.bos: int = llama.llama_vocab_bos(self.pointer)
        self.eos: int = llama.llama_vocab_eos(self.pointer)
        self.adds_bos: bool = llama.llama_vocab_get_add_bos(self.pointer)
        self.piece = cache(self._piece)
        self.is_special = cache(self._is_special)

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(data) + 8))()
        count = llama.llama_tokenize(self.pointer, data, len(data), tokens, len(tokens), False, special)
        return tokens[:count]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.pointer, token))

    def _is_special(self, token: int) -> bool:
        kinds = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED
        return bool(llama.llama_vocab_get_attr(self.pointer, token) & kinds) or self.ends_reply(token)

    def _piece(self, token: int, special: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        length = llama.llama_token_to_piece(self.pointer, token, buffer, len(buffer), 0, special)
        return buffer.raw[: max(length, 0)]


class Grammar:
    """The state of one reply within a GBNF grammar."""

    def __init__(self, vocabulary: Vocabulary, text: str) -> None:
        _recent_log.clear()
        self._sampler = llama.llama_sampler_init_grammar(vocabulary.pointer, text.encode(), b"root")
        if not self._sampler:
            raise ModelError(tr("The grammar is not valid GBNF ({reason}).", reason=_last_error()))

    def allowed(self, tokens: Sequence[int] | NDArray[np.intp]) -> NDArray[np.bool_]:
        candidates = np.zeros(len(tokens), dtype=_CANDIDATE)
        candidates["id"] = tokens
        array = llama.llama_token_data_array(
            candidates.ctypes.data_as(llama.llama_token_data_p), len(tokens), -1, False
        )
        llama.llama_sampler_apply(self._sampler, ctypes.byref(array))
        return np.isfinite(candidates["logit"])

    def accept(self, token: int) -> None:
        llama.llama_sampler_accept(self._sampler, token)

    def __del__(self) -> None:
        if self._sampler and not sys.is_finalizing():
            llama.llama_sampler_free(self._sampler)


class Context:
    """The weights, and one pool of cache cells that every sequence shares."""

    def __init__(self, path: Path, context_size: int, threads: int, gpu_layers: int) -> None:
        backends.start()
        gpu_layers = gpu_layers if gpu_layers and backends.gpus() else 0
        in_bfloat16 = not gpu_layers and backends.multiplies_bfloat16()
        self.build = llama.__version__, bool(gpu_layers), in_bfloat16
        self._model = self._load(path, gpu_layers)
        self.vocabulary = Vocabulary(self._model)
        self.template = (llama.llama_model_chat_template(self._model, None) or b"").decode()
        # A recurrent state cannot be cut back to an earlier token, and each sequence needs a whole one.
        self.can_rewind = not (llama.llama_model_is_recurrent(self._model) or llama.llama_model_is_hybrid(self._model))
        # A sliding-window model, such as Gemma, looks only this far back in most layers. 0 for other models.
        self.window: int = llama.llama_model_n_swa(self._model)
        self.sequences = 24 if self.can_rewind else 4
        self.size: int = min(context_size, llama.llama_model_n_ctx_train(self._model) or context_size)

        options = llama.llama_context_default_params()
        # One sequence more is for copying a state out.
        options.n_ctx, options.n_seq_max, options.kv_unified = self.size, self.sequences + self.can_rewind, True
        options.n_batch = options.n_ubatch = BATCH_SIZE
        options.n_outputs_max = options.n_outputs_max_per_seq = MAX_OUTPUTS
        options.n_threads = options.n_threads_batch = threads
        if not gpu_layers:  # On a processor, flash attention is slow for batches of under 64 tokens.
            options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        if in_bfloat16:  # Attention then takes half the time.
            options.type_k = options.type_v = _BFLOAT16
        self.pointer = llama.llama_init_from_model(self._model, options)
        if not self.pointer:
            raise ModelError(
                tr(
                    "{name}: there is not enough memory to run it ({reason}). Lower context_size or choose a "
                    "smaller model.",
                    name=path.name,
                    reason=_last_error(),
                )
            )
        self._memory = llama.llama_get_memory(self.pointer)
        self._batch = llama.llama_batch_init(BATCH_SIZE, 0, 1)
        self.should_stop: Callable[[], bool] = lambda: False
        self._abort_callback = llama.ggml_abort_callback(lambda _: self.should_stop())

    @staticmethod
    def _load(path: Path, gpu_layers: int) -> llama.llama_model_p:
        options = llama.llama_model_default_params()
        options.n_gpu_layers = gpu_layers
        if not gpu_layers:  # Otherwise a GPU is still started, and given the large batches.
            options.devices = ctypes.addressof(_NO_DEVICES)
        # Weights are repacked for the processor, so a memory map would hold them twice.
        options.load_mode = llama.LLAMA_LOAD_MODE_NONE
        model = llama.llama_model_load_from_file(str(path).encode(), options)
        if not model:
            raise ModelError(
                tr(
                    "{path}: is damaged or is not a model that llama.cpp can run ({reason}). Remove it and "
                    "download or import it again.",
                    path=path,
                    reason=_last_error(),
                )
            )
        return model

    def close(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self.pointer)
        llama.llama_model_free(self._model)

    def decode(self, entries: Sequence[Entry]) -> None:
        """Evaluates up to BATCH_SIZE tokens. After a failure the caller trims what was half stored."""
        if self.should_stop():
            raise Cancelled
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, entry in enumerate(entries):
            batch.token[index], batch.pos[index], batch.logits[index] = entry.token, entry.position, entry.wants_logits
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, entry.sequence
        callback = self._abort_callback if len(entries) > _LONG_BATCH else llama.ggml_abort_callback()
        llama.llama_set_abort_callback(self.pointer, callback, None)
        _recent_log.clear()
        status = llama.llama_decode(self.pointer, batch)
        if status == _ABORTED:
            raise Cancelled
        if status != 0:
            raise ModelError(
                tr(
                    "The model failed on a prompt (status {status}, {reason}). Try again.",
                    status=status,
                    reason=_last_error(),
                )
            )

    def logits(self, index: int) -> Logits:
        """Of the last batch's entry; valid until the next batch."""
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self.pointer, index), (self.vocabulary.size,))

    def cut(self, sequence: int, length: int) -> bool:
        return bool(llama.llama_memory_seq_rm(self._memory, sequence, length or -1, -1))

    def can_continue(self, sequence: int, length: int) -> bool:
        """From its first `length` tokens. Cells that a sliding window has passed may be overwritten at any time."""
        if not self.window:
            return True
        return bool(0 <= llama.llama_memory_seq_pos_min(self._memory, sequence) <= max(length - self.window + 1, 0))

    def share(self, source: int, target: int, length: int) -> None:
        """Lets `target` use the first cells of `source`. Nothing is copied."""
        llama.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def state(self, sequence: int, length: int) -> bytearray:
        """A copy of its first cells, without those that a sliding window has passed."""
        spare = self.sequences
        self.share(sequence, spare, length)
        state = bytearray(llama.llama_state_seq_get_size(self.pointer, spare))
        llama.llama_state_seq_get_data(self.pointer, _array(state), len(state), spare)
        self.cut(spare, 0)
        return state

    def restore(self, sequence: int, state: bytearray) -> bool:
        """Into an empty sequence. False for a damaged state."""
        return bool(state and llama.llama_state_seq_set_data(self.pointer, _array(state), len(state), sequence))


def _array(data: bytearray) -> "ctypes.Array[ctypes.c_uint8]":
    return (ctypes.c_uint8 * len(data)).from_buffer(data)
