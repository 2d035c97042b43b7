import dataclasses
import shutil
import socket
import time

import pytest
from support.tuning import TOWNS, make_test_set

import citewell
from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.judging import Weights
from citewell.engine.library.api import open_library
from citewell.engine.tuning import ray_session
from citewell.engine.tuning.evaluation import Measurement, Yardstick
from citewell.engine.tuning.shipping import Shipment, measure_shipped
from citewell.engine.tuning.types import Trial
from citewell.engine.validation.cases import read_cases

KEYWORDS = Settings(chunk_size=70, chunk_overlap=0, keyword_weight=1, reranker="none")


def test_a_shipment_scores_the_same_where_the_files_are_not(scripted, tmp_path, monkeypatch):
    book = make_test_set(tmp_path / "sender", TOWNS[:3])
    planted = book.with_name("towns.txt")
    planted.write_text("The stone bridge of Alsunga was built in the year 1066.")
    first, *others = read_cases(book)
    yardstick = Yardstick((dataclasses.replace(first, document=str(planted)), *others), KEYWORDS, Weights.default())
    with open_library(KEYWORDS, docs=[book.parent / "docs"]) as library:
        here = Measurement.of(yardstick.rows(library, "retrieval", {}, Job()))
        shipment = Shipment.pack(library, yardstick)
    shutil.rmtree(book.parent)
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "worker"))
    assert measure_shipped(shipment, "retrieval", {}).score == here.score
    with pytest.raises(ModelError, match="not installed"):
        measure_shipped(shipment, "retrieval", {"keyword_weight": 0.5})


def test_a_missing_extra_names_its_cure(monkeypatch):
    monkeypatch.setattr(ray_session.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"citewell\[ray\]"):
        ray_session.check_ray("local", 2)


def test_an_address_where_no_ray_listens_fails_at_once():
    pytest.importorskip("ray")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="nothing answers"):
            ray_session.check_ray(f"127.0.0.1:{unused.getsockname()[1]}", 2)


def test_two_local_workers_run_the_same_search_and_ask_nothing_of_the_web(tmp_path, monkeypatch):
    ray = pytest.importorskip("ray")
    book, space = make_test_set(tmp_path), tmp_path / "space.toml"
    space.write_text("chunk_size = [70, 100, 300, 700]")
    options = {"space": space, "retrieval_only": True, "settings": KEYWORDS}
    workers, addresses = set(), set()
    monkeypatch.setenv("HOME", str(tmp_path))  # Ray keeps a file there.

    def watch(progress):
        # These trials are so short that one worker could finish them all while the other starts.
        deadline = time.monotonic() + 120
        while isinstance(progress.item, Trial) and len(workers) < 2 and time.monotonic() < deadline:
            time.sleep(0.2)
            alive = [actor for actor in ray._private.state.actors().values() if actor["State"] == "ALIVE"]
            workers.update(actor["ActorID"] for actor in alive if actor["ActorClassName"].endswith("ImplicitFunc"))
            addresses.update(node["NodeManagerAddress"] for node in ray.nodes())

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        on_ray = citewell.tune(book, ray="local", workers=2, job=Job(watch), **options)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert len(workers) == 2
    assert addresses == {"127.0.0.1"}
    assert not ray.is_initialized()

    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "without ray"))
    here = citewell.tune(book, **options)
    scores = [{trial.values["chunk_size"]: trial.score for trial in result.trials} for result in (on_ray, here)]
    assert scores[0] == scores[1]
    assert len(set(scores[0].values())) > 1
