"""Language models with random weights, small enough to run in an instant, in each architecture of the catalogue."""

import gguf
import numpy as np

ARCHITECTURES = ("llama", "smollm3", "qwen3", "gemma3")
WINDOW = 32
"""Gemma's sliding window, in tokens. Each byte of text is one token."""
_WIDTH, _HEADS, _LAYERS = 32, 2, 6
_CONTROL = ["<s>", "<|im_start|>", "<|im_end|>"]
_TEMPLATE = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}"
    "{{ '<|im_start|>assistant\n' }}"
)


def write_tiny_model(path, architecture="llama"):
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_context_length(4096)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_WIDTH)
    writer.add_block_count(_LAYERS)
    writer.add_head_count(_HEADS)
    writer.add_head_count_kv(_HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    if architecture == "gemma3":
        writer.add_sliding_window(WINDOW)

    tokens = [*_CONTROL, *(f"<0x{byte:02X}>" for byte in range(256)), "▁"]
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL] * len(_CONTROL) + [gguf.TokenType.BYTE] * 256 + [gguf.TokenType.NORMAL]
    )
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(2)
    writer.add_add_space_prefix(False)
    writer.add_chat_template(_TEMPLATE)

    random = np.random.default_rng(0)
    norms = {"attn_norm": _WIDTH, "ffn_norm": _WIDTH}
    if architecture in ("qwen3", "gemma3"):
        norms |= {"attn_q_norm": _WIDTH // _HEADS, "attn_k_norm": _WIDTH // _HEADS}
    if architecture == "gemma3":
        norms |= {"post_attention_norm": _WIDTH, "post_ffw_norm": _WIDTH}
    embeddings, output = random.normal(0, 0.2, (2, len(tokens), _WIDTH)).astype(np.float32)
    output[len(_CONTROL) + 128 :] = 0  # So that it writes ASCII: llama-server refuses bytes that make no letter.
    writer.add_tensor("token_embd.weight", embeddings)
    writer.add_tensor("output.weight", output)
    writer.add_tensor("output_norm.weight", np.ones(_WIDTH, np.float32))
    for layer in range(_LAYERS):
        for name, size in norms.items():
            writer.add_tensor(f"blk.{layer}.{name}.weight", np.ones(size, np.float32))
        for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
            writer.add_tensor(f"blk.{layer}.{name}.weight", random.normal(0, 0.1, (_WIDTH, _WIDTH)).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
