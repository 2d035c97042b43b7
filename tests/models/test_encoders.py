import pytest
from support.entailment_pairs import PAIRS

from citewell.engine.base.runtime import load_entailer


def test_the_entailer_tells_the_three_relations_apart_in_english_and_latvian(real):
    verdicts = load_entailer(real).judge([(premise, claim) for premise, claim, _ in PAIRS])
    shares = [{"e": each.entailed, "n": each.neutral, "c": each.contradicted} for each in verdicts]
    assert sum(shares[0].values()) == pytest.approx(1)
    assert sum(max(share, key=share.get) == label for share, (_, _, label) in zip(shares, PAIRS, strict=True)) >= 28
    assert load_entailer(real.changed(entailer="none")) is None
