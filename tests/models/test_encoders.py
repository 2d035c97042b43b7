import shutil

import pytest
from support.entailment_pairs import PAIRS

from citewell.engine.base.runtime import load_entailer
from citewell.models import manage
from citewell.models.encoder_export import set_weights_apart
from citewell.models.encoders import open_encoder
from citewell.models.errors import ModelError


def test_the_entailer_tells_the_three_relations_apart_in_english_and_latvian(real):
    verdicts = load_entailer(real).judge([(premise, claim) for premise, claim, _ in PAIRS])
    shares = [{"e": each.entailed, "n": each.neutral, "c": each.contradicted} for each in verdicts]
    assert sum(shares[0].values()) == pytest.approx(1)
    assert sum(max(share, key=share.get) == label for share, (_, _, label) in zip(shares, PAIRS, strict=True)) >= 28
    assert load_entailer(real.changed(entailer="none")) is None


def test_an_encoder_scores_alike_with_its_weights_inside_its_graph_or_beside_it(real, tmp_path):
    import onnx

    installed, pairs = manage.encoder_folder(real.english_reranker), [("Who came?", "Anna came.")]
    whole = shutil.copytree(installed, tmp_path / "whole", ignore=shutil.ignore_patterns("model.*"))
    onnx.save(onnx.load(installed / "model.onnx"), whole / "model.onnx")
    apart = shutil.copytree(whole, tmp_path / "Jānis")
    set_weights_apart(apart / "model.onnx")
    assert (apart / "model.onnx").stat().st_size < (whole / "model.onnx").stat().st_size / 10
    assert open_encoder("reranker", apart, 1).score(pairs) == open_encoder("reranker", whole, 1).score(pairs)

    bare = shutil.copytree(apart, tmp_path / "bare", ignore=shutil.ignore_patterns("*.weights"))
    with pytest.raises(ModelError, match="download it again"):
        open_encoder("reranker", bare, 1).score(pairs)
