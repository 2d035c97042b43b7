import pytest

from citewell.engine.asking.routing import chances_of_labels, examples
from citewell.engine.asking.ways import way_named, way_names
from citewell.engine.base.errors import InputError
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.runtime import load_embedder

LABELS = {
    "What is the combined cycle turbine called?": "read",
    "How many people live in Riga?": "read",
    "Cik iedzīvotāju ir Rīgā?": "read",
    "By what percentage did revenue grow from 2019 to 2021?": "read",
    "Why was the ferry line closed?": "read.explain",
    "Could you guide me on how to set up namespaces?": "read.explain",
    "Kāpēc slēdza prāmja līniju?": "read.explain",
    "Summarise this contract for me": "sweep.summary",
}


def likeliest(question, embedder):
    chances = chances_of_labels(question, embedder)
    assert sum(chances.values()) == pytest.approx(1)
    return max(chances, key=chances.get)


def test_unseen_questions_find_their_way(real):
    assert not LABELS.keys() & dict(examples()).keys()
    assert {question: likeliest(question, load_embedder(real)) for question in LABELS} == LABELS


def test_without_an_embedder_the_wording_decides():
    assert likeliest("How do I reset the router?", None) == "read.explain"


def test_an_unknown_way_is_bad_input():
    with pytest.raises(InputError, match=r"The routes are: .*read"):
        way_named("guess")


def test_the_classifier_and_the_model_choose_among_ways_that_exist():
    labels = {label for _, label in examples()}
    assert {label.partition(".")[0] for label in labels} <= set(way_names())
    assert set(load_prompts("plan")["kinds"].values()) <= labels
