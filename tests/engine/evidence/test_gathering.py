import pytest
from support.libraries import write_text

from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import gather_evidence
from citewell.engine.library.api import open_library


@pytest.mark.parametrize(
    ("heading", "line", "question", "is_evidence"),
    [
        ("Index", "Heat levels 39", "How many heat levels does the oven have?", False),
        ("Index", "Heat levels 39", "What is the number of the page on heat levels?", True),
        ("Features", "Heat levels 39", "How many heat levels does the oven have?", True),
        ("Index", "Heat levels number 39.", "How many heat levels does the oven have?", True),
    ],
)
def test_a_page_number_in_an_index_is_no_amount(scripted, tmp_path, heading, line, question, is_evidence):
    path = write_text(tmp_path / "oven.md", f"# {heading}\n\n{line}\n")
    with open_library(Settings(), docs=path) as library:
        assert ("39" in gather_evidence(question, library).text) == is_evidence


@pytest.mark.parametrize("item", ["- {}", "{};"])
def test_an_item_comes_with_the_words_that_open_its_list(scripted, tmp_path, item):
    items = (item.format(each) for each in ("Anyone under sixteen", "Drivers with a foreign licence", "Learners"))
    path = write_text(tmp_path / "hire.txt", "\n\n".join(["These are barred:", *items]))
    with open_library(Settings(), docs=path) as library:
        evidence = gather_evidence("What about drivers with a foreign licence?", library, size=10)
    assert evidence.text.splitlines() == ["These are barred:", item.format("Drivers with a foreign licence")]
