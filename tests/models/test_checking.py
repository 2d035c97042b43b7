import dataclasses
import re

import pytest
from support.hub import write_gguf
from support.scripted import ScriptedModel
from support.tiny_models import write_tiny_model

import citewell
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.runtime import model_profile
from citewell.engine.base.settings import Settings
from citewell.models import loading, manage
from citewell.models.checking import best_threshold, load_tasks
from citewell.models.interface import Prompt, Request
from citewell.models.speed import Speed

SETTINGS = Settings(model="llama-3.2-3b")


class Pupil(ScriptedModel):
    """Knows the answers in one language, and leans towards Yes. Each call takes `seconds`."""

    seconds = 2.0

    def __init__(self, language):
        self.tasks = tasks = load_tasks(language)
        self.known = {
            **{question: re.split(r"\\b|\|", pattern)[0] for question, pattern in tasks["facts"]},
            **dict.fromkeys(tasks["absent_facts"], "NONE"),
            **{sentence: " " + form.partition("|")[0].replace("?", "") for sentence, _, form in tasks["word_forms"]},
        }
        table, who, town, amount = re.search(r"TABLE (\w+) \((\w+) \w+, (\w+) \w+, (\w+)", tasks["table"]).groups()
        written = [
            f" SUM({amount}) FROM {table} WHERE {town} = (SELECT {town} FROM {table} LIMIT 1);",
            f" {who}, {amount} FROM {table} ORDER BY {amount} DESC LIMIT 1",
            "3 * 140 + 2 * 65",
            "800 * (1 - 15/100) = 680",
        ]
        self.known |= dict(zip([question for question, _ in tasks["queries"] + tasks["sums"]], written, strict=True))
        super().__init__(reply=self._reply, chooser=self._verdict)

    def generate(self, request, **options):
        return dataclasses.replace(super().generate(request, **options), seconds=self.seconds)

    def _reply(self, request):
        return next((reply for asked, reply in self.known.items() if asked in request.prompt.messages[-1].text), "so")

    def _verdict(self, prompt, options):
        is_true = any(truth and f"Claim: {claim}" in prompt.text for claim, truth in self.tasks["verdicts"])
        return [0.99, 0.01] if is_true else [0.8, 0.2]


@pytest.fixture
def enrol(tmp_path, monkeypatch):
    """Puts a pupil behind the name of a model that was not trained for Latvian."""
    manage.import_model(write_gguf(tmp_path / f"{SETTINGS.model}.gguf"))

    def enrol(language):
        pupil = Pupil(language)
        pupil.fingerprint = loading.language_model_fingerprint(SETTINGS.model)
        monkeypatch.setattr(loading, "language_model", lambda name, **options: pupil)
        return pupil

    return enrol


@pytest.mark.parametrize("language", ["en", "lv", "de"])
def test_right_replies_get_full_marks_and_place_the_threshold(enrol, cli, language):
    enrol(language)
    status, result, _ = cli("models", "check", SETTINGS.model, "--language", language)
    assert (status, result["right"], result["total"], result["language"]) == (0, 38, 38, language)
    assert result["path"].endswith("llama-3.2-3b.gguf") and 0.8 < result["yes_threshold"] < 0.99


def test_the_kept_result_overrules_the_catalogue_both_ways(enrol):
    enrol("lv")
    before = model_profile(SETTINGS)
    assert (before.may_write("de"), before.may_write("lv"), before.may_judge("lv")) == (True, False, False)
    citewell.models.check(language="lv-LV")
    assert citewell.models.check(language="de").marks["facts"] == (0, 6)
    after = model_profile(SETTINGS)
    assert (after.may_write("lv"), after.may_judge("lv"), after.may_write("en")) == (True, True, True)
    assert (after.may_write("de"), after.may_judge("de")) == (False, False)
    assert after.yes_threshold("lv") > 0.8 and after.yes_threshold("de") == after.yes_threshold("en") == 0.5
    assert after.key != before.key


def test_a_model_that_copies_facts_but_cannot_inflect_may_not_write(enrol):
    pupil = enrol("lv")
    pupil.known |= {sentence: f" {word}" for sentence, word, _ in pupil.tasks["word_forms"]}
    result = citewell.models.check(language="lv")
    assert (result.marks["word_forms"].right, result.may_write, result.may_judge) == (0, False, True)


@pytest.mark.parametrize("query", [" amount FROM orders", " 245 FROM nowhere", " 1; DROP TABLE orders", " \0"])
def test_a_query_is_wrong_unless_it_gives_the_one_value(enrol, query):
    pupil = enrol("en")
    pupil.known |= {question: query for question, _ in pupil.tasks["queries"]}
    assert citewell.models.check().marks["queries"] == (0, 2)


def test_even_odds_stay_the_threshold_unless_another_is_better():
    assert best_threshold([1.0, 0.6, 0.3, 0.0], [True, True, False, False]) == 0.5
    assert best_threshold([0.2, 0.2, 0.01, 0.01], [True, True, False, False]) == pytest.approx(0.048, abs=0.001)


def test_speed_is_measured_once_when_it_is_first_wanted_and_again_by_a_check(enrol):
    pupil = enrol("en")
    assert model_profile(SETTINGS).may_write("en") and not pupil.requests
    assert model_profile(SETTINGS).speed == Speed(32, 1)
    pupil.seconds = 0.6
    assert model_profile(SETTINGS).speed.reading == 32
    assert model_profile(SETTINGS.changed(threads=8)).speed.reading == 128
    citewell.models.check()
    assert model_profile(SETTINGS).speed.reading == 128


def test_damaged_results_count_as_none(enrol, home):
    enrol("lv")
    citewell.models.check(language="lv")
    for file in (home / "model-checks").rglob("*.json"):
        file.write_text('{"marks":')
    assert not model_profile(SETTINGS).may_write("lv") and model_profile(SETTINGS).speed.reading == 32


def test_a_language_without_tasks_names_those_that_have_them(cli):
    status, result, _ = cli("models", "check", "--language", "fi")
    assert status == 2 and "en, de, lv" in result["error"]


def test_a_model_with_random_weights_fails_and_no_cache_hides_its_warning(tmp_path):
    settings = Settings(model=str(write_tiny_model(tmp_path / "tiny.gguf")), threads=1, gpu_layers=0)
    result = citewell.setup.check_model(settings.model, "en", settings)
    assert not result.may_write and not result.may_judge and "failed its self-check" in result.summary()
    for cached in (CachedModel(settings), CachedModel(settings)):
        cached.generate(Request(Prompt.of("Well?"), 2))
        assert cached.warning
    loading.unload()
