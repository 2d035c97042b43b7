import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings
from citewell.engine.tuning.space import Space
from citewell.models import manage
from citewell.models.catalogue import ModelInfo


def load(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "space.toml").write_text(text, encoding=encoding)
    return Space.load(tmp_path / "space.toml", Settings(), **options)


def test_the_default_space_holds_the_default_settings():
    space = Space.load(None, Settings())
    assert {name for name, choices in space.choices.items() if getattr(Settings(), name) not in choices} == set()


def test_installed_means_the_current_one_and_others_of_its_kind_on_this_computer(tmp_path, monkeypatch):
    models = [
        ModelInfo("here", "embedder", path=tmp_path),
        ModelInfo("absent", "embedder"),
        ModelInfo("r", "reranker", path=tmp_path),
    ]
    monkeypatch.setattr(manage, "list_models", lambda: models)
    assert load(tmp_path, 'embedder = ["installed"]').choices == {"embedder": (Settings().embedder, "here")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_ranges_single_values_and_headings(tmp_path, encoding):
    text = 'prompt = "sentence"\n[retrieval]\nchunk_size = [900, "400", 400]\n'
    text += "keyword_weight = {low=0.1, high=0.7, step=0.2}"
    assert load(tmp_path, text, encoding).choices == {
        "prompt": ("sentence",),
        "chunk_size": (400, 900),
        "keyword_weight": (0.1, 0.3, 0.5, 0.7),
    }


def test_combinations_with_one_result_have_one_spelling_and_overlap_always_fits(tmp_path):
    space = load(tmp_path, 'chunk_size = [60, 700]\nreranker = ["none"]\nrerank_depth = [4, 8]')
    shallow, deep = (space.settled({"chunk_size": 60, "reranker": "none", "rerank_depth": depth}) for depth in (4, 8))
    assert shallow == deep
    assert Settings().changed(**shallow).chunk_overlap == 12


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chunk_sise = [400]", "Did you mean chunk_size"),
        ("chunk_size = [5]", "from 50 to 8000"),
        ("chunk_size = []", "no values"),
        ("chunk_size = {low = 400, high = 900}", "step"),
        ("keyword_weight = {low = 0, high = 1, step = 1e-9}", "larger step"),
        ('judge_model = ["a", "b"]', "same in every trial"),
        ('embedder = ["no-such-encoder"]', "no-such-encoder"),
        ("chunk_size = 400, 700", "not TOML"),
        ("", "names no setting"),
    ],
)
def test_a_bad_space_names_its_file_and_the_cure(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"space\.toml: .*{message}"):
        load(tmp_path, text)
