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
