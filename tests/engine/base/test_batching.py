import pytest
from support.scripted import ScriptedModel

from citewell.engine.base.batching import run_together
from citewell.models.interface import Prompt, Request


class Counting(ScriptedModel):
    batches = ()

    def generate_many(self, requests, *, cancel=None):
        self.batches = (*self.batches, len(requests))
        return super().generate_many(requests)


def shout(times, model):
    text = "a"
    for _ in range(times):
        text = model.generate(Request(Prompt.of(text))).text
    if times > 5:
        raise ValueError(text)
    return text


def test_the_calls_of_several_tasks_reach_the_model_together():
    model = Counting(reply=lambda request: request.prompt.text + "!")
    assert [text for text, _ in run_together(shout, [2, 0, 3, 1], model)] == ["a!!", "a", "a!!!", "a!"]
    assert model.batches == (3, 2, 1)


def test_a_failure_ends_the_other_tasks():
    model = Counting(reply=lambda request: "b")
    with pytest.raises(ValueError, match="b"):
        run_together(shout, [6, 50], model)
    assert len(model.batches) == 6


def test_choices_reach_the_model_together_and_each_only_once():
    def ask(text, model):
        chance = model.choose(Prompt.of(text), ["a", "b"])[0]
        return chance, model.generate(Request(Prompt.of(text))).text

    model = Counting(reply=lambda request: request.prompt.text, chooser=lambda prompt, _: [len(prompt.text) / 4, 0])
    batches, choose_many = [], model.choose_many
    model.choose_many = lambda choices, cancel: batches.append(len(choices)) or choose_many(choices)
    assert [each for each, _ in run_together(ask, ["x", "yy", "x"], model)] == [(0.25, "x"), (0.5, "yy"), (0.25, "x")]
    assert batches == [2]
