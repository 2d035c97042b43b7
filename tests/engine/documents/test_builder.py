from support.documents import PROSE, find, quoted, sentences, texts

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.passages import split_passages
from citewell.engine.text.struck import live, struck


def test_a_mark_never_crosses_a_sentence():
    builder = Builder()
    builder.heading(f"{struck('Draft')} Lease", 1)
    builder.paragraph(f"Rent is due {struck('weekly. Pets are banned. Dogs')}monthly. Keys stay.")
    document = builder.finish()
    assert [live(text) for text in texts(document, "body")] == ["Rent is due", "", "monthly.", "Keys stay."]
    assert all(quoted(document, sentence) == sentence.text for sentence in sentences(document))
    assert document.blocks[-1].headings == ("Lease",)


def test_a_long_struck_sentence_stays_struck_when_it_is_cut():
    builder = Builder()
    builder.paragraph(f"Before {struck(PROSE)} after.")
    passages = split_passages(builder.finish(), 70, 0)
    assert len(passages) > 3
    assert " ".join(live(passage.text) for passage in passages).split() == ["Before", "after."]
    assert max(len(passage.text) for passage in passages) <= 70


def test_margins_comments_and_what_was_left_out():
    builder = Builder()
    builder.margin("Brook Street 14", foot=True)
    builder.paragraph("The fee is 40 euros.")
    builder.comment("Too low. Ask again.", about="40 euros", author="Anna")
    builder.margin("Case 7")
    builder.left_out("chart")
    builder.turn_page()
    builder.margin("Case 7")
    builder.left_out("chart")
    document = builder.finish()
    comment = 'Comment by Anna on "40 euros": Too low. Ask again.'
    assert [page.text for page in document.pages] == [f"Case 7\n\nThe fee is 40 euros.\n\n{comment}\n\nBrook Street 14"]
    assert find(document, "Ask again")[0].kind == "comment"
    assert document.warnings == ("Not read: charts (2, on page 1, 2).",)
