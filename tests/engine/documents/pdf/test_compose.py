import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.engine.documents.pdf.compose import compose
from citewell.engine.documents.pdf.geometry import Fragment, Rule, Sheet
from citewell.engine.documents.pdf.mending import mend

TEXTS = [
    "Total",
    "Net cost of all goods",
    "and so the text runs on down the page",
    "Years ended May 31,",
    "(in millions)",
]
MARKS = ["2021", "1,234", "(5)", "$", "—", "•", "a)", "%", "-"]


@st.composite
def sheets(draw):
    fragments, y = [], 200
    for cells in draw(st.lists(st.lists(st.sampled_from(TEXTS + MARKS), min_size=1, max_size=4), max_size=14)):
        size, x = draw(st.sampled_from([10, 10, 10, 7, 14])), draw(st.sampled_from([50, 50, 60, 250]))
        y += draw(st.sampled_from([6, 12, 12, 30]))
        for text in cells:
            fragments.append(Fragment(text, x, x + len(text) * size / 2, y, size, draw(st.booleans()), font="Serif"))
            x = (fragments[-1].x1 // 100 + 1) * 100 + 10
    rules = [Rule(y, 40, 560, True) for y in sorted(draw(st.sets(st.integers(200, 400), max_size=5)))]
    return Sheet(1, 600, 840, draw(st.sampled_from([fragments, sorted(fragments, key=lambda f: f.x0)])), rules)


@settings(max_examples=150)
@given(sheets())
def test_any_layout_is_read_without_losing_or_repeating_a_word(sheet):
    def words(text):
        return Counter(re.findall(r"[A-Za-z]{3,}|2021|1,234", text))

    expected = words(" ".join(fragment.text for fragment in sheet.fragments))
    sheet.fragments = mend(sheet.fragments)
    document = compose([sheet], [], "").finish()
    assert words(document.pages[0].text) == expected
    assert not document.warnings
