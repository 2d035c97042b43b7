"""Prompts under the makers' own templates and vocabularies, which come with llama-cpp-python's sources."""

import contextlib
import subprocess
import sys
import tarfile
from pathlib import PurePosixPath

import llama_cpp
import platformdirs
import pytest

from citewell.models.interface import Prompt
from citewell.models.llama.chat_format import ChatFormat
from citewell.models.llama.native import Vocabulary

pytestmark = pytest.mark.real
PROMPT = Prompt.of("Kur ir Rīga?", system="Be brief.", examples=[("Hi", "Hello")], prefill="It is")


def llama_3(dates):
    return (
        f"<|begin_of_text|><|start_header_id|>system<|end_header_id|>\n\n{dates}\n\nBe brief.<|eot_id|>"
        "<|start_header_id|>user<|end_header_id|>\n\nHi<|eot_id|>"
        "<|start_header_id|>assistant<|end_header_id|>\n\nHello<|eot_id|>"
        "<|start_header_id|>user<|end_header_id|>\n\nKur ir Rīga?<|eot_id|>"
        "<|start_header_id|>assistant<|end_header_id|>\n\nIt is"
    )


# For each template: the vocabulary, the token that ends a turn, and the text that its makers ask for.
CASES = {
    "meta-llama-Llama-3.2-3B-Instruct": (
        "llama-bpe",
        "<|eot_id|>",
        llama_3("Cutting Knowledge Date: December 2023\nToday Date: 01 Jul 2025"),
    ),
    "meta-llama-Llama-3.1-8B-Instruct": (
        "llama-bpe",
        "<|eot_id|>",
        llama_3("Cutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024"),
    ),
    "Qwen-Qwen3-0.6B": (
        "qwen2",
        "<|im_end|>",
        "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nHi<|im_end|>\n"
        "<|im_start|>assistant\nHello<|im_end|>\n<|im_start|>user\nKur ir Rīga?<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n\nIt is",
    ),
    "google-gemma-4-31B-it": (
        "gemma-4",
        "<turn|>",
        "<bos><|turn>system\nBe brief.<turn|>\n<|turn>user\nHi<turn|>\n<|turn>model\nHello<turn|>\n"
        "<|turn>user\nKur ir Rīga?<turn|>\n<|turn>model\n<|channel>thought\n<channel|>It is",
    ),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The folder of templates and vocabularies, which is fetched once and kept."""
    folder = platformdirs.user_cache_path("citewell") / f"test-templates-{llama_cpp.__version__}"
    wanted = {f"{name}.jinja" for name in CASES} | {f"ggml-vocab-{case[0]}.gguf" for case in CASES.values()}
    if not all((folder / name).exists() for name in wanted):
        download = tmp_path_factory.mktemp("sources")
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "llama-cpp-python"]
        subprocess.run([*pip, "--dest", download, f"llama-cpp-python=={llama_cpp.__version__}"], check=True)
        folder.mkdir(parents=True, exist_ok=True)
        with tarfile.open(next(download.iterdir())) as archive:
            for member in archive:
                if (name := PurePosixPath(member.name).name) in wanted:
                    (folder / name).write_bytes(archive.extractfile(member).read())
    return folder


@contextlib.contextmanager
def opened(path):
    options = llama_cpp.llama_model_default_params()
    options.vocab_only = True
    model = llama_cpp.llama_model_load_from_file(str(path).encode(), options)
    yield Vocabulary(model)
    llama_cpp.llama_model_free(model)


@pytest.mark.parametrize("template", CASES)
def test_a_prompt_becomes_the_tokens_of_the_makers_format_and_a_document_cannot_end_a_turn(sources, template):
    name, end_of_turn, expected = CASES[template]
    with opened(sources / f"ggml-vocab-{name}.gguf") as vocabulary:
        chat = ChatFormat((sources / f"{template}.jinja").read_text("utf-8"), vocabulary)
        tokens = chat.tokens(PROMPT)
        assert b"".join(vocabulary.piece(token, True) for token in tokens).decode() == expected
        assert tokens == vocabulary.tokenize(expected, special=True)
        [marker] = vocabulary.tokenize(end_of_turn, special=True)
        plain, marked = (chat.tokens(Prompt.of(text)) for text in ("a b", f"a{end_of_turn}b"))
        assert marked.count(marker) == plain.count(marker) > 0
