"""Writes a checkpoint's tokenizer and chat template as GGUF metadata."""

import re
from pathlib import Path
from typing import Any

from gguf import GGUFWriter, TokenType

from citewell.models.conversion.checkpoint import read_json
from citewell.models.errors import ModelError
from citewell.resources.messages import tr

_CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
_SYMBOLS_AND_SPACES = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
# llama.cpp knows each way of splitting text by a name. A wrong name gives wrong tokens and no error.
PRE_TOKENIZERS = {
    ("bytes and words",): "gpt-2",
    ("digits", "bytes and words"): "smollm",
    (_CONTRACTIONS + r"\p{N}{1,3}" + _SYMBOLS_AND_SPACES, "bytes"): "llama-bpe",
    (_CONTRACTIONS + r"\p{N}" + _SYMBOLS_AND_SPACES, "bytes"): "qwen2",
}
_BYTE_TOKEN = re.compile(r"<0x[0-9A-F]{2}>")
_NEVER_MERGED = -1e9


def write_vocabulary(writer: GGUFWriter, folder: Path, size: int) -> None:
    """`size` is the number of embedding rows, which may be padded beyond the tokenizer's tokens."""
    tokenizer = read_json(folder / "tokenizer.json")
    model = tokenizer["model"]
    if model.get("type", "BPE") != "BPE":
        raise _unknown_tokenizer(folder)
    merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
    tokens, types = _token_table(tokenizer, size)
    if model.get("byte_fallback"):
        _write_sentencepiece(writer, tokenizer, tokens, merges)
    else:
        name = PRE_TOKENIZERS.get(tuple(map(_describe, _steps(tokenizer.get("pre_tokenizer")))))
        if name is None:
            raise _unknown_tokenizer(folder)
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(name)
        writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    _write_chat_format(writer, folder, tokenizer, tokens)


def _token_table(tokenizer: dict[str, Any], size: int) -> tuple[list[str], list[TokenType]]:
    model = tokenizer["model"]
    table = {number: (text, TokenType.NORMAL) for text, number in model["vocab"].items()}
    for added in tokenizer.get("added_tokens", ()):
        control = added["special"] or (added["content"].startswith("<|") and added["content"].endswith("|>"))
        table[added["id"]] = (added["content"], TokenType.CONTROL if control else TokenType.USER_DEFINED)
    if model.get("byte_fallback"):
        for number, (text, _) in table.items():
            if _BYTE_TOKEN.fullmatch(text):
                table[number] = (text, TokenType.BYTE)
            elif text == model.get("unk_token"):
                table[number] = (text, TokenType.UNKNOWN)
    rows = [table.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(size)]
    return [text for text, _ in rows], [kind for _, kind in rows]


def _write_sentencepiece(
    writer: GGUFWriter, tokenizer: dict[str, Any], tokens: list[str], merges: list[list[str]]
) -> None:
    # SentencePiece joins the pair whose result scores highest, so an earlier merge is a higher score.
    scores: dict[str, float] = {}
    for rank, pair in enumerate(merges):
        scores.setdefault("".join(pair), -float(rank))
    steps = [*_steps(tokenizer.get("normalizer")), *_steps(tokenizer.get("pre_tokenizer"))]
    writer.add_tokenizer_model("llama")
    writer.add_tokenizer_pre("default")
    writer.add_token_scores([scores.get(token, _NEVER_MERGED) for token in tokens])
    writer.add_add_space_prefix(
        any(step["type"] == "Prepend" or step.get("prepend_scheme") in ("first", "always") for step in steps)
    )


def _write_chat_format(writer: GGUFWriter, folder: Path, tokenizer: dict[str, Any], tokens: list[str]) -> None:
    config = read_json(folder / "special_tokens_map.json", required=False)
    config |= read_json(folder / "tokenizer_config.json", required=False)
    setters = {
        "bos_token": writer.add_bos_token_id,
        "eos_token": writer.add_eos_token_id,
        "unk_token": writer.add_unk_token_id,
        "pad_token": writer.add_pad_token_id,
    }
    for key, write in setters.items():
        text = config[key]["content"] if isinstance(config.get(key), dict) else config.get(key)
        if text in tokens:
            write(tokens.index(text))
    openings = [step["single"][0] for step in _steps(tokenizer.get("post_processor")) if step.get("single")]
    writer.add_add_bos_token(any("SpecialToken" in opening for opening in openings))
    template_file = folder / "chat_template.jinja"
    template = template_file.read_text(encoding="utf-8") if template_file.is_file() else config.get("chat_template")
    if template:
        writer.add_chat_template(template)


def _steps(stage: dict[str, Any] | None) -> list[dict[str, Any]]:
    """A tokenizer stage as a flat list of steps."""
    if not stage:
        return []
    if stage["type"] != "Sequence":
        return [stage]
    parts = stage.get("pretokenizers") or stage.get("normalizers") or stage.get("processors") or []
    return [step for part in parts for step in _steps(part)]


def _describe(step: dict[str, Any]) -> str:
    if step["type"] == "ByteLevel" and not step.get("add_prefix_space"):
        return "bytes and words" if step.get("use_regex", True) else "bytes"
    if step["type"] == "Digits" and step.get("individual_digits"):
        return "digits"
    return str(step.get("pattern", {}).get("Regex", step["type"]))


def _unknown_tokenizer(folder: Path) -> ModelError:
    return ModelError(
        tr(
            "{folder} has a tokenizer that Citewell cannot convert exactly. Get the model as a GGUF file.",
            folder=folder,
        )
    )
