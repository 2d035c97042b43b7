import pytest
from support.libraries import write_text
from support.scripted import ScriptedModel

from citewell.engine.asking.respond import respond
from citewell.engine.library.api import open_library

FACT = "The Danish architect Jens Holm designed the harbour office in 1931."


@pytest.mark.parametrize("before", ["", "The quay was paved with granite. " * 50])
def test_the_reader_doubts_an_answer_to_a_question_that_the_passage_only_nearly_fits(real, tmp_path, before):
    model = ScriptedModel(reply=lambda request: "The harbour office")
    with open_library(real, docs=[write_text(tmp_path / "port.md", f"# The port\n\n{before}{FACT}")]) as library:
        fitting, near_miss = (
            respond(f"What did the {nation} architect Jens Holm design?", library, model=model, route="read")
            for nation in ("Danish", "Spanish")
        )
    assert (fitting.outcome, near_miss.outcome) == ("answer", "unsure") and near_miss.nearest[0].quote == FACT
