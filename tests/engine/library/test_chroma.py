import os
import subprocess
import sys

import numpy as np

from citewell.engine.library import chroma
from citewell.engine.library.chroma import ChromaMirror, close_clients

VECTORS = np.random.default_rng(0).normal(size=(1200, 8)).astype(np.float32)


class Truth:
    def revision(self):
        return 1

    def embedded_passages(self):
        return dict.fromkeys(range(len(VECTORS)), 1)

    def vectors(self, passages):
        return {passage: VECTORS[passage] for passage in passages}


def test_an_index_under_a_latvian_name_is_written_and_opens_again(tmp_path, monkeypatch):
    """Chroma writes its index to disk only from 1,000 vectors."""
    folder = tmp_path / "Jānis Bērziņš" / "vektori"
    ChromaMirror(folder, Truth()).sync()
    close_clients(folder)
    assert next(folder.rglob("data_level0.bin")).stat().st_size > VECTORS.nbytes / 2
    monkeypatch.setattr(chroma.ChromaMirror, "_start_afresh", None)
    assert ChromaMirror(folder, Truth()).nearest(VECTORS[7], 1) == [7]
    close_clients(folder)


SEARCH = """
import pathlib, sys, types, numpy
from citewell.engine.library.chroma import ChromaMirror
vectors = numpy.eye(64, dtype="f4")
truth = types.SimpleNamespace(
    revision=lambda: 1, embedded_passages=lambda: {1: 1, 2: 1}, vectors=lambda ids: {i: vectors[i] for i in ids}
)
assert ChromaMirror(pathlib.Path("vectors"), truth).nearest(vectors[2], 1) == [2]
"""


def search_in_a_new_process(folder, **variables):
    subprocess.run([sys.executable, "-c", SEARCH], cwd=folder, env={**os.environ, **variables}, check=True)


def test_neither_a_dotenv_file_nor_the_environment_reaches_chroma(tmp_path):
    (tmp_path / ".env").write_text("TOKEN=abc", encoding="utf-16")
    search_in_a_new_process(tmp_path, CHROMA_API_IMPL="no.such.Client")


def test_no_uninitialised_memory_stays_in_the_index(tmp_path):
    search_in_a_new_process(tmp_path, MALLOC_PERTURB_="66")  # glibc then fills all new memory with 0xbd.
    assert not any(b"".join(path.read_bytes() for path in tmp_path.rglob("data_level0.bin")) or [1])
