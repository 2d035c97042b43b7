from hypothesis import given
from hypothesis import strategies as st
from support.documents import quoted, sentences

from citewell.engine.documents.builder import Builder, Row
from citewell.engine.documents.passages import split_passages
from citewell.engine.documents.types import Document

WORDS = st.sampled_from(["Tide", "rose", "fast.", "It", "fell,", "ātri", "x" * 70, "3.5", "\n", "\f", "ﬁne", "\xad"])
TEXT = st.lists(WORDS, max_size=40).map(" ".join)
STEPS = st.lists(st.tuples(st.sampled_from(["body", "body", "footnote", "heading", "table"]), TEXT), max_size=8)


def build(steps, estimate=False):
    builder = Builder(estimate_pages=estimate)
    for kind, text in steps:
        if kind == "heading":
            builder.heading(text, 1)
        elif kind == "table":
            builder.table([Row(text.split("\n"), ["", "Year", "Sum"])])
        else:
            builder.paragraph(text, kind)
    return builder.finish()


def squeezed(text):
    return "".join(text.replace("|", "").split())


@given(STEPS, st.booleans())
def test_sentences_index_their_pages_exactly_and_cover_them(steps, estimate):
    document = build(steps, estimate)
    for block in document.blocks:
        if block.kind != "table":
            assert [quoted(document, sentence) for sentence in block.sentences] == [s.text for s in block.sentences]
    spans = sorted((span for s in sentences(document) for span in s.spans), key=lambda span: (span.page, span.start))
    covered = "".join(document.pages[span.page - 1].text[span.start : span.end] for span in spans)
    assert squeezed(covered) == squeezed("".join(page.text for page in document.pages))
    assert Document.from_dict(document.to_dict()) == document


@given(STEPS, st.integers(50, 300), st.integers(0, 49), st.integers(24, 90))
def test_passages_fit_and_lose_nothing(steps, size, overlap, max_tokens):
    def count(text):
        return len(text) // 2

    document = build(steps)
    passages = split_passages(document, size, overlap, count, max_tokens)
    assert all(0 < len(passage.text) <= size and count(passage.headed_text) <= max_tokens for passage in passages)
    for passage in passages:
        assert passage.kind == "table" or all(quoted(document, s) == s.text for s in passage.sentences)
    seen = {
        (p.page, at) for passage in passages for s in passage.sentences for p in s.spans for at in range(p.start, p.end)
    }
    for block in document.blocks:
        for span in (span for s in block.sentences for span in s.spans if block.kind != "heading"):
            text = document.pages[span.page - 1].text
            assert all((span.page, at) in seen for at in range(span.start, span.end) if text[at] not in " |")


def test_small_paragraphs_join_but_not_across_headings_kinds_or_pages():
    steps = [("heading", "Pay"), ("body", "One."), ("footnote", "Note."), ("body", "Two."), ("body", "\fThree.")]
    passages = split_passages(build([*steps, ("heading", "Leave"), ("body", "Four."), ("heading", "Annex")]), 500, 0)
    assert [passage.headed_text for passage in passages] == [
        "Pay\nOne. Two.",
        "Pay\nNote.",
        "Pay\nThree.",
        "Leave\nFour.",
        "Annex",
    ]


def test_passages_are_even_and_overlap_by_whole_sentences():
    document = build([("body", " ".join(f"Sentence {name} is here." for name in range(10, 21)))])
    assert [len(passage.sentences) for passage in split_passages(document, 210, 0)] == [6, 5]
    first, second = split_passages(document, 210, 25)
    assert first.sentences[-1] == second.sentences[0]
    assert first.sentences[-2] not in second.sentences


def test_a_long_row_is_cut_between_cells_and_keeps_its_name():
    builder = Builder()
    builder.table([Row(["Riga", *(f"{n}00" for n in range(1, 9))], ["", *(f"Month {n}" for n in range(1, 9))])])
    document = builder.finish()
    last = split_passages(document, 70, 0)[-1].sentences[-1]
    assert last.text.startswith("Riga | Month ")
    assert last.text.endswith("Month 8: 800")
    assert quoted(document, last).endswith("700 | 800")


def test_tokens_are_not_counted_when_the_length_proves_the_fit():
    counted = []
    assert split_passages(build([("body", "Short.")]), 700, 0, lambda text: counted.append(text) or 1, 128)
    assert not counted
