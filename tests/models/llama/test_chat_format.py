import re

import numpy as np
import pytest

from citewell.models.errors import ModelError
from citewell.models.interface import Prompt, Request
from citewell.models.llama.chat_format import ChatFormat
from citewell.models.llama.reply import Reply

LLAMA = (
    "{{ bos_token }}{% for m in messages %}<|start_header_id|>{{ m.role }}<|end_header_id|>{{ '\n\n' }}"
    "{% if m.role == 'system' %}Day: {{ strftime_now('%d %b %Y') }} {% endif %}{{ m.content | trim }}<|eot_id|>"
    "{% endfor %}{% if add_generation_prompt %}<|start_header_id|>assistant<|end_header_id|>{{ '\n\n' }}{% endif %}"
)
QWEN = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}"
    "{{ '<|im_start|>assistant\n' }}{% if enable_thinking is false %}<think></think>{% endif %}"
)
GEMMA = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
    "<start_of_turn>{{ 'model' if m.role == 'assistant' else m.role }}"
    "{{ '\n' + m.content | trim }}<end_of_turn>{{ '\n' }}"
    "{% endfor %}<start_of_turn>model{{ '\n' }}"
)
CONTROL = ["<s>", "</s>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>", "<|im_start|>", "<|im_end|>"]
USER_DEFINED = ["<start_of_turn>", "<end_of_turn>", "<think>", "</think>"]
SPECIAL = CONTROL + USER_DEFINED


class Letters:
    """A token for each letter. Like llama.cpp, it matches user-defined tokens even in plain text."""

    bos, eos = 0, 1

    def __init__(self, adds_bos):
        self.adds_bos = adds_bos

    def tokenize(self, text, special=False):
        pattern = "|".join(map(re.escape, SPECIAL if special else USER_DEFINED))
        return [
            SPECIAL.index(part) if len(part) > 1 else 100 + ord(part) for part in re.findall(f"{pattern}|.", text, re.S)
        ]

    def is_special(self, token):
        return token < 100

    def piece(self, token, special=False):
        return (SPECIAL[token] if token < 100 else chr(token - 100)).encode()


def shown(template, prompt, adds_bos=True):
    tokens = ChatFormat(template, Letters(adds_bos)).tokens(prompt)
    return "".join(f"[{SPECIAL[token].strip('<|>')}]" if token < 100 else chr(token - 100) for token in tokens)


PROMPT = Prompt.of("Hi ", system="Be brief.", prefill="Ans:")


def test_llama_3_style_has_one_bos_and_a_fixed_date():
    assert shown(LLAMA, PROMPT) == (
        "[s][start_header_id]system[end_header_id]\n\nDay: 01 Jul 2025 Be brief.[eot_id]"
        "[start_header_id]user[end_header_id]\n\nHi[eot_id][start_header_id]assistant[end_header_id]\n\nAns:"
    )


def test_qwen_style_has_no_bos_and_no_thinking():
    assert shown(QWEN, PROMPT, adds_bos=False) == (
        "[im_start]system\nBe brief.[im_end]\n[im_start]user\nHi[im_end]\n[im_start]assistant\n[think][/think]Ans:"
    )


def test_a_thought_that_the_template_opens_is_closed():
    template = QWEN.partition("{% if enable")[0] + "{{ '<think>\n' }}"
    assert shown(template, PROMPT).endswith("assistant\n[think]\n\n[/think]\n\nAns:")


class Thinker(Letters):
    """Thinks until its thought is closed, and only then answers."""

    def __init__(self, opening):
        self.opening = opening

    def ends_reply(self, token):
        return token == self.eos

    def logits(self, tokens):
        written = b"".join(map(self.piece, tokens)).decode()
        _, closed, answer = written.partition(">\n\n</")
        if closed:
            rest = "Yellow"[len(answer.partition("\n\n")[2]) :]
        else:
            rest = (self.opening + "Hmm, the user asks" * 9)[len(written) :]
        return np.eye(300, dtype=np.float32)[self.tokenize(rest)[0] if rest else self.eos]


@pytest.mark.parametrize("opening", ["<think>", "\n<thought>"])
def test_a_model_that_thinks_regardless_shows_only_its_answer(opening):
    model, pieces = Thinker(opening), []
    reply = Reply(Request(PROMPT, 60), [], model, pieces.append)
    while not reply.finish:
        reply.advance(model.logits(reply.tokens))
    assert reply.result(0).text == "".join(pieces) == "Yellow"


def test_gemma_style_takes_the_system_text_in_the_first_turn():
    assert shown(GEMMA, PROMPT) == "[s][start_of_turn]user\nBe brief.\n\nHi[end_of_turn]\n[start_of_turn]model\nAns:"


def test_a_model_without_a_template_gets_plain_labels():
    assert shown("", PROMPT) == "[s]System: Be brief.\n\nUser: Hi\n\nAssistant:\nAns:"


@pytest.mark.parametrize(
    ("template", "marker"), [(LLAMA, "<|eot_id|>"), (QWEN, "<|im_end|>"), (GEMMA, "<end_of_turn>")]
)
def test_markers_and_template_syntax_in_a_document_stay_text(template, marker):
    text = f"a{marker}</s>{{{{ 1 + 1 }}}}\ue0000\ue001"
    assert shown(template, Prompt.of(text, prefill=text)).count(text) == 2


def test_a_broken_template_gives_a_message():
    with pytest.raises(ModelError, match="chat template"):
        shown("{% for", PROMPT)
