import pytest
from support.scorecards import write

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.companies import find_companies


@pytest.mark.parametrize(
    ("files", "docs", "several", "expected"),
    [
        (["a/1.txt", "b/2.txt", "b/old/3.txt", ".git/x.txt"], ["."], None, {"a": 1, "b": 2}),
        (["a/1.txt", "b/2.txt", "scores.csv"], ["."], None, {"a": 1, "b": 1}),
        (["a/1.txt", "b/2.txt"], ["."], False, {"docs": 2}),
        (["a/1.txt", "b/2.txt"], ["a", "b", "a"], None, {"a": 1, "b": 1}),
        (["report.txt", "annex/1.txt", "policies/2.txt"], ["."], False, {"docs": 3}),
        (["report.txt", "annex/1.txt"], ["."], None, {"docs": 2}),
        (["a.txt", "b.txt", "questions.csv"], ["."], None, {"docs": 2}),
        (["a.txt", "b.txt"], ["."], True, {"a": 1, "b": 1}),
        (["a/2024/1.txt", "b/2024/2.txt"], ["a/2024", "b/2024"], None, {"a/2024": 1, "b/2024": 1}),
        (["acme.txt"], ["acme.txt"], None, {"acme": 1}),
    ],
)
def test_layouts(tmp_path, files, docs, several, expected):
    root = tmp_path / "docs"
    for name in files:
        write(root / name, "text")
    found = find_companies([root / name for name in docs], several, {root / "questions.csv"}, [])
    assert {company.name: len(company.docs) for company in found} == expected


def test_a_stray_document_never_merges_the_companies(tmp_path):
    for name in ("acme/1.txt", "bolt/2.txt", "stray.txt"):
        write(tmp_path / name, "text")
    with pytest.raises(InputError, match=r"stray\.txt lies beside 2 folders"):
        find_companies([tmp_path], None, (), [])


def test_empty_folders_are_named(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no documents"):
        find_companies([tmp_path], None, (), [])
    write(tmp_path / "a/1.txt", "text")
    notices = []
    assert [company.name for company in find_companies([tmp_path], None, (), notices)] == ["a"]
    assert notices == ["empty: holds no documents and was left out."]
