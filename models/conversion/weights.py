"""Writes a checkpoint as an unquantised GGUF file, holding one tensor in memory at a time."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from citewell.models.conversion.checkpoint import STORAGE, Tensor, list_tensors, read_json
from citewell.models.conversion.vocabulary import write_vocabulary
from citewell.models.errors import ModelError
from citewell.resources.messages import tr

# SmolLM3 is a Llama that leaves the rotation out of every fourth layer, which llama.cpp knows by the name.
ARCHITECTURES = {"llama": "llama", "mistral": "llama", "smollm3": "smollm3"}


def require_llama(config: dict[str, Any], source: object) -> None:
    if config.get("model_type") not in ARCHITECTURES or config.get("no_rope_layer_interval", 4) != 4:
        raise ModelError(
            tr(
                "{source} holds a model of type {kind}, and only Llama checkpoints can be converted. Get the "
                "model as a GGUF file.",
                source=source,
                kind=config.get("model_type"),
            )
        )


def write_gguf(folder: Path, target: Path, name: str, on_tensor: Callable[[int, int], None]) -> None:
    """`on_tensor(done, total)` may raise to stop the work."""
    config = read_json(folder / "config.json")
    require_llama(config, folder)
    writer = gguf.GGUFWriter(target, ARCHITECTURES[config["model_type"]])
    try:
        writer.add_name(name)
        tensors = _named_tensors(folder, config)
        _write_dimensions(writer, config)
        write_vocabulary(writer, folder, tensors["token_embd.weight"].shape[0])
        _write_tensors(writer, config, tensors, on_tensor)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            tr(
                "{folder} is not a whole Llama checkpoint ({reason}). Copy the folder again.",
                folder=folder,
                reason=error,
            )
        ) from error
    finally:
        writer.close()


def _named_tensors(folder: Path, config: dict[str, Any]) -> dict[str, Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {}
    for tensor in list_tensors(folder):
        if tensor.name.endswith(".inv_freq"):  # Older checkpoints store what llama.cpp computes.
            continue
        name = names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ModelError(
                tr(
                    "{folder} has a tensor, {name}, that Llama lacks. Get the model as a GGUF file.",
                    folder=folder,
                    name=tensor.name,
                )
            )
        tensors[name] = tensor
    for layer in range(config["num_hidden_layers"]):
        if f"blk.{layer}.ffn_down.weight" not in tensors:
            raise ValueError(f"layer {layer} is missing")
    return tensors


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """The rotary settings, from the older or the newer layout of config.json."""
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": given.get("type", "default"), **given}


def _write_dimensions(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    rope = _rope(config)
    writer.add_rope_freq_base(float(rope["rope_theta"]))
    if rope["rope_type"] == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(float(rope["factor"]))
    elif rope["rope_type"] not in ("default", "llama3"):
        raise ModelError(
            tr("Rope scaling of type {kind} cannot be converted. Get the model as a GGUF file.", kind=rope["rope_type"])
        )


def _llama3_rope_factors(config: dict[str, Any]) -> NDArray[np.float32]:
    """What each rotary frequency is divided by: 1 for short waves, `factor` for long ones, a blend between."""
    rope, size = _rope(config), _head_size(config)
    wavelengths = 2 * math.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0, 1) if high > low else turns > low
    return np.asarray(1 / ((1 - kept) / rope["factor"] + kept), dtype=np.float32)


def _interleave_rotary_halves(values: NDArray[Any], head_size: int) -> NDArray[Any]:
    """Checkpoints keep a head's rotary pairs as two halves; llama.cpp wants them side by side."""
    return values.reshape(-1, 2, head_size // 2, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def _write_tensors(
    writer: gguf.GGUFWriter, config: dict[str, Any], tensors: dict[str, Tensor], on_tensor: Callable[[int, int], None]
) -> None:
    for name, tensor in tensors.items():
        dtype = tensor.dtype if len(tensor.shape) > 1 else "F32"
        size = math.prod(tensor.shape) * STORAGE[dtype].itemsize
        writer.add_tensor_info(name, tensor.shape, STORAGE[dtype], size, gguf.GGMLQuantizationType[dtype])
    factors = _llama3_rope_factors(config) if _rope(config)["rope_type"] == "llama3" else None
    if factors is not None:
        writer.add_tensor_info("rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (name, tensor) in enumerate(tensors.items(), 1):
        values = tensor.read() if len(tensor.shape) > 1 else tensor.read_floats()
        if ".attn_q." in name or ".attn_k." in name:
            values = _interleave_rotary_halves(values, _head_size(config))
        writer.write_tensor_data(values)
        on_tensor(done, len(tensors))
    if factors is not None:
        writer.write_tensor_data(factors)
