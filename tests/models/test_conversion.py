"""Converted models are compared with their sources, as run by transformers."""

import json
import shutil

import llama_cpp
import numpy as np
import platformdirs
import pytest
from scipy.special import softmax
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from citewell.models import catalogue, hub, manage
from citewell.models.conversion.vocabulary import PRE_TOKENIZERS
from citewell.models.errors import ModelError
from citewell.models.progress import Reporter

TEXTS = [
    "The bridge opened in 2021 and cost 1,234,567.89 euros; it's 420 metres long, and I'LL say so.",
    "Uzņēmuma apgrozījums pieauga par 12,5 %, bet peļņa – nē. Ķīļi, ūdeņi, žagari.",
    "def area(r):\n\n    return 3.14159 * r ** 2\t# done  \n",
    "Привет, 世界 🙂 naïve",
]
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 5000.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}


def llama3_tokenizer():
    pattern = next(steps[0] for steps, name in PRE_TOKENIZERS.items() if name == "llama-bpe")
    tokenizer = Tokenizer(models.BPE(ignore_merges=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(pattern), "isolated"), pre_tokenizers.ByteLevel(False, use_regex=False)]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=["<s>", "</s>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator(TEXTS[:3], trainer)
    return tokenizer


def sentencepiece_tokenizer():
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    special = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokenizer.train_from_iterator(TEXTS[:2], trainers.BpeTrainer(vocab_size=360, special_tokens=special))
    layout = json.loads(tokenizer.to_str())
    layout["added_tokens"] = layout["added_tokens"][:3]
    return Tokenizer.from_str(json.dumps(layout))


def tiny_checkpoint(folder, tokenizer, dtype="bfloat16", kind="llama", layers=2, **options):
    """A random Llama with grouped queries, a padded vocabulary and several shards."""
    torch = pytest.importorskip("torch")
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=416, num_hidden_layers=layers, initializer_range=0.2, **sizes, **options
    )
    AutoModelForCausalLM.from_config(config).to(getattr(torch, dtype)).save_pretrained(folder, max_shard_size="100KB")
    opening = ("<s>", tokenizer.token_to_id("<s>"))
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[opening])
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"bos_token": "<s>", "eos_token": {"content": "</s>"}}))
    (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
    return folder


def compare(source, converted):
    """Checks the tokens. Gives the metadata, and each position's total variation between the two models."""
    import torch
    from transformers import AutoModelForCausalLM

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    model = llama_cpp.Llama(str(converted), n_ctx=256, n_threads=1, n_threads_batch=1, logits_all=True, verbose=False)
    for text in TEXTS:
        assert model.tokenize(text.encode()) == tokenizer.encode(text).ids
    tokens = tokenizer.encode(" ".join(TEXTS[:3])).ids
    model.eval(tokens)
    with torch.no_grad():
        expected = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)(torch.tensor([tokens])).logits[0]
    difference = softmax(model.scores[: len(tokens)], axis=1) - softmax(expected.numpy(), axis=1)
    return model.metadata, np.abs(difference).sum(axis=1) / 2


@pytest.mark.parametrize(
    ("make_tokenizer", "options"),
    [
        (llama3_tokenizer, {"rope_parameters": LLAMA3_ROPE, "tie_word_embeddings": True, "head_dim": 32}),
        (sentencepiece_tokenizer, {"dtype": "float16"}),
        (llama3_tokenizer, {"kind": "smollm3", "layers": 4, "pad_token_id": None}),
    ],
)
def test_other_llama_layouts_convert_faithfully(tmp_path, make_tokenizer, options):
    source = tiny_checkpoint(tmp_path / "Tiny", make_tokenizer(), **options)
    assert len(list(source.glob("*.safetensors"))) > 1
    (model,) = manage.import_model(source, quantisation="f16")
    metadata, distances = compare(source, model.path)
    assert distances.max() < 0.02
    assert metadata["tokenizer.chat_template"] == "{{ messages[0].content }}"


@pytest.mark.real
def test_smollm2_keeps_its_tokens_and_probabilities():
    entry = catalogue.find("smollm2-135m")
    source = platformdirs.user_cache_path("citewell") / "test-sources" / "SmolLM2-135M-Instruct"
    wanted = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
    if not all((source / name).exists() for name in wanted):
        files = hub.list_files(hub.Address(entry.repository), Reporter())
        hub.download([file for file in files if file.path in wanted], source, entry.name, Reporter())
    (model,) = manage.import_model(source)
    metadata, distances = compare(source, model.path)
    print(f"Total variation over {len(distances)} tokens: mean {distances.mean():.3f}, most {distances.max():.3f}")
    assert (model.name, metadata["tokenizer.ggml.pre"]) == (entry.name, "smollm")
    assert model.size_mb == entry.size_mb
    assert distances.mean() < 0.1


@pytest.fixture(scope="module")
def whole_checkpoint(tmp_path_factory):
    return tiny_checkpoint(tmp_path_factory.mktemp("whole"), llama3_tokenizer())


def replace_in(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder, shard: shard.write_bytes(shard.read_bytes()[:-1]), "cut short"),
        (lambda folder, shard: shard.write_text("version https://git-lfs.github.com/spec/v1"), "cut short"),
        (lambda folder, shard: shard.unlink(), "has no model-0"),
        (lambda folder, shard: (folder / "tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda folder, shard: replace_in(folder / "tokenizer.json", "{1,3}", "{1,4}"), "cannot convert exactly"),
        (lambda folder, shard: replace_in(folder / "config.json", '"llama"', '"phi"'), "only Llama"),
        (lambda folder, shard: replace_in(folder / "config.json", 'layers": 2', 'layers": 3'), "layer 2 is missing"),
    ],
)
def test_a_faulty_checkpoint_is_explained_and_leaves_nothing(whole_checkpoint, tmp_path, home, spoil, message):
    source = shutil.copytree(whole_checkpoint, tmp_path / "Tiny")
    spoil(source, min(source.glob("*.safetensors")))
    with pytest.raises(ModelError, match=message):
        manage.import_model(source)
    assert not list(home.rglob("*.gguf"))
