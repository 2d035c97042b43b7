import pytest
from support.libraries import write_text
from support.summaries import long_document

import citewell
from citewell.engine.base.errors import InputError
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.summarizer import summarize_document

MINUTES = """# Minutes of the club

## 2 October 2024

- The members talked about the weather at some length.
- The board agreed to buy two lifeboats.
- Somebody brought a cake for everyone present.

## 9 October 2024

- The coach showed photographs of the summer camp.
- The board agreed to raise the fee to 40 euros.
"""


@pytest.fixture
def minutes(scripted, tmp_path):
    def chooser(prompt, options):
        if "minutes" in options:
            return [float(option == "minutes") for option in options]
        text, _, sought = prompt.messages[-1].text.rpartition("\n")
        is_found = ("agreed" in text and "decision" in sought) or ("cake" in text and "food" in sought)
        return [0.999, 0.001] if is_found else [0.001, 0.999]

    scripted.chooser, scripted.reply = chooser, lambda request: "Buy cheap watches now."
    return write_text(tmp_path / "minutes.md", MINUTES)


def test_a_brief_leads_with_the_decisions_and_keeps_their_dates(minutes):
    first, second = citewell.summarize(minutes).sentences[:2]
    assert {first.text, second.text} == {
        "The board agreed to buy two lifeboats. (2 October 2024)",
        "The board agreed to raise the fee to 40 euros. (9 October 2024)",
    }
    assert first.supported and first.text.partition(" (")[0] in first.evidence[0].text


def test_a_focus_comes_first(minutes):
    assert "cake" in citewell.summarize(minutes, focus="food").sentences[0].text
    with pytest.raises(InputError, match="Only the default strategy"):
        citewell.summarize(minutes, focus="food", strategy="quick")


@pytest.mark.parametrize("words", [40, 180])
def test_a_brief_keeps_to_its_length_and_to_its_source(minutes, scripted, words):
    summary = summarize_document(long_document(3000), scripted, words)
    assert 0 < count_words(summary.text) <= words and "watches" not in summary.text
