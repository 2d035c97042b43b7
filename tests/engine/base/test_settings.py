import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing
from citewell.engine.base.settings import Settings, resolve_settings


def test_settings_survive_a_file(tmp_path):
    settings = Settings().changed(chunk_size="300", use_programs="no", reranker="off")
    settings.save(tmp_path / "s.toml")
    assert resolve_settings(tmp_path / "s.toml") == Settings(chunk_size=300, use_programs=False, reranker="none")


def test_a_small_chunk_size_takes_the_overlap_down_with_it():
    assert Settings().changed(chunk_size=100).chunk_overlap == 20


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"chunksize": 5}, "Did you mean chunk_size"),
        ({"chunk_size": "big"}, "whole number from 50"),
        ({"keyword_weight": "nan"}, "from 0 to 1"),
        ({"chunk_size": 200, "chunk_overlap": 200}, "must be less than"),
    ],
)
def test_a_bad_value_names_its_cure(changes, message):
    with pytest.raises(InputError, match=message):
        Settings().changed(**changes)


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "s.toml").write_text("chunk_size 5")
    with pytest.raises(InputError, match=r"s\.toml.*line 1"):
        Settings.load(tmp_path / "s.toml")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError), replacing(tmp_path / "a.txt") as temporary:
        temporary.write_text("half")
        raise OSError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
