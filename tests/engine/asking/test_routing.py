import pytest

from citewell.engine.asking.routes import route_named, route_names
from citewell.engine.asking.routing import examples, rank_routes
from citewell.engine.base.errors import InputError
from citewell.engine.base.runtime import load_embedder

ROUTES = {
    "What is the combined cycle turbine called?": "fact",
    "How many people live in Riga?": "fact",
    "Cik iedzīvotāju ir Rīgā?": "fact",
    "What is the ratio of cash to sales?": "program",
    "By what percentage did revenue grow from 2019 to 2021?": "program",
    "Par cik Rīgā ir vairāk iedzīvotāju nekā Liepājā?": "program",
    "Why was the ferry line closed?": "explain",
    "Could you guide me on how to set up namespaces?": "explain",
    "Kāpēc slēdza prāmja līniju?": "explain",
    "Summarise this contract for me": "summary",
}


def test_unseen_questions_find_their_route(real):
    assert not ROUTES.keys() & dict(examples()).keys()
    embedder = load_embedder(real)
    assert {question: rank_routes(question, embedder)[0].route for question in ROUTES} == ROUTES


def test_without_an_embedder_the_wording_decides():
    ranked = rank_routes("How do I reset the router?", None)
    assert (ranked[0].route, ranked[0].form) == ("explain", "steps")
    assert sum(choice.chance for choice in ranked) <= 1.0001


def test_an_unknown_route_is_bad_input():
    with pytest.raises(InputError, match=r"The routes are: .*fact"):
        route_named("guess")


def test_every_example_is_of_a_route_that_exists():
    assert {label.partition(".")[0] for _, label in examples()} <= set(route_names())
