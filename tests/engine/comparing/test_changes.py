import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.contracts import contract, document_of, edited, paragraphs

from citewell.engine.base.errors import InputError
from citewell.engine.comparing import changes
from citewell.engine.comparing.changes import compare_documents

PAY = "The Customer shall pay each invoice within 30 days."
KEEP = "The Supplier keeps the records at its office."
LAW = "Latvian law governs this agreement."


def compare(old, new):
    return compare_documents(*(document_of([each] if isinstance(each, str) else each) for each in (old, new)))


def listed(old, new):
    return [(change.kind, change.heading, change.summary) for change in compare(old, new).changes]


def redline(comparison, without):
    return "".join(piece.text for each in comparison.redline for piece in each.pieces if piece.state != without)


@pytest.mark.parametrize("seed", range(25))
def test_random_edits_are_all_found_and_nothing_else_is(seed):
    rng = random.Random(seed)
    old = contract(rng, 40)
    new, expected = edited(old, rng, 12)
    found = compare(paragraphs(old), paragraphs(new))
    assert {change.heading.partition(" ")[2]: change.kind for change in found.changes} == expected


WORDS = st.sampled_from(["Rent", "is", "not", "due", "in", "30", "60", "days", "paid.", "The", "fee:", "monthly,"])
TEXTS = st.lists(st.lists(WORDS, max_size=12).map(lambda words: " ".join(["So", *words])), min_size=1, max_size=6)


@given(TEXTS, TEXTS)
def test_rejecting_the_changes_gives_the_old_words_and_accepting_them_the_new(old, new):
    def words(text):
        return re.findall(r"\w+", text)

    found = compare(old, new)
    assert words(redline(found, without="deleted")) == words(" ".join(new))
    assert Counter(words(redline(found, without="inserted"))) == Counter(words(" ".join(old)))
    assert found.changes or found.moved or words(" ".join(old)) == words(" ".join(new))


@pytest.mark.parametrize(
    ("old", "new", "aspect", "shown"),
    [
        ("within 30 days", "within 60 days", "period", ("30 days", "60 days")),
        ("within 30 days", "within 30 months", "period", ("30 days", "30 months")),
        ("within 10 days", "within 10 business days", "period", None),
        ("within thirty (30) days", "within sixty (60) days", "period", ("thirty (30) days", "sixty (60) days")),
        ("on a 30-day notice", "on a 90-day notice", "period", ("30-day", "90-day")),
        ("a fee of $1,000", "a fee of €1,000", "amount", ("$1,000", "€1,000")),
        ("a fee of 1.5%", "a fee of 15%", "amount", ("1.5%", "15%")),
        ("a fee of $[500] now", "a fee of $[900] now", "amount", None),
        ("a balance of $500", "a balance of -$500", "amount", None),
        ("up to 2 million euros", "up to 2 billion euros", "amount", ("2 million euros", "2 billion euros")),
        ("by 1 March 2025", "by 1 April 2025", "date", ("1 March 2025", "1 April 2025")),
        ("and is liable", "and is not liable", "negation", ("is liable", "is not liable")),
        ("and can object", "and can't object", "negation", ("can", "can't")),
        ("for an exclusive licence", "for a non-exclusive licence", "negation", None),
        ("with limited liability", "with unlimited liability", "negation", ("limited", "unlimited")),
        ("and may insure it", "and must insure it", "obligation", ("may", "must")),
        ("within 30 days", "within thirty days", "wording", ("30 days", "thirty days")),
        ("for the Services", "for the services", "punctuation", ("Services", "services")),
        ("for packing or shipping", "for packing, or shipping", "punctuation", ("packing or", "packing, or")),
    ],
)
def test_what_an_edit_touches(old, new, aspect, shown):
    (change,) = compare(*(f"The Customer shall pay the Supplier {each}." for each in (old, new))).changes
    assert (change.kind, change.aspects) == ("changed", (aspect,))
    assert not shown or change.summary == "“{}” became “{}”".format(*shown)


def test_latvian():
    old = ["3.1. Klients drīkst lauzt līgumu.", "3.2. Rēķins jāapmaksā 10 dienu laikā, ievērojot 3.1. punktu."]
    new = ["4.1. Klients nedrīkst lauzt līgumu.", "4.2. Rēķins jāapmaksā 14 dienu laikā, ievērojot 4.1. punktu."]
    assert [(change.aspects, change.summary) for change in compare(old, new).changes] == [
        (("negation",), "“drīkst” became “nedrīkst”"),
        (("period",), "“10 dienu” became “14 dienu”"),
    ]


def test_amounts_periods_and_negations_come_first():
    old = [f"1. Law. {LAW}", f"2. Records. {KEEP}", f"3. Payment. {PAY}"]
    new = [old[0].replace("governs", "rules"), "2. Notices. Notices go by post.", old[2].replace("30", "60")]
    assert listed(old, new) == [
        ("changed", "3. Payment", "“30 days” became “60 days”"),
        ("removed", "2. Records", "“The Supplier keeps the records at its office” was removed"),
        ("added", "2. Notices", "“Notices go by post” was added"),
        ("changed", "1. Law", "“governs” became “rules”"),
    ]


def test_a_change_holds_its_own_sentences_and_quotes_them():
    (change,) = compare(f"{KEEP} {PAY} {LAW}", f"{KEEP} {PAY.replace('30', '60')} {LAW}").changes
    sides = (change.before, change.after)
    assert [sentence.text for side in sides for sentence in side.sentences] == [PAY, PAY.replace("30", "60")]
    assert [source.quote for source in change.sources] == [change.old, change.new] == [PAY, PAY.replace("30", "60")]
    assert [mark.sentence[mark.start : mark.end] for side in sides for mark in side.marks] == ["30", "60"]


LIST = "The Customer may (a) use the service for its own work; (b) copy the manuals; and (c) train its staff."
SAME = {
    "renumbered": ([f"1.1 {PAY}", f"1.2 {KEEP}"], [f"7.3 {PAY}", f"7.4 {KEEP}"]),
    "numbered otherwise": ([f"1. {PAY}", "2.", KEEP, f"(c) {LAW}"], [f"Article I. {PAY}", f"• {KEEP}", LAW]),
    "a reference follows its clause": (
        [f"2.1 {PAY}", "2.2 Interest runs once Section 2.1 is broken."],
        [f"5.4 {PAY}", "5.5 Interest runs once Section 5.4 is broken."],
    ),
    "merged": ([PAY, KEEP, LAW], f"{PAY} {KEEP} {LAW}"),
    "sentences joined": (f"{PAY} {KEEP}", f"{PAY[:-1]}; the{KEEP[3:]}"),
    "set out as a list": (LIST, re.split(r" (?=\([abc]\))", LIST)),
    "broken elsewhere": ([PAY[:27], f"{PAY[28:]} {KEEP}"], [f"{PAY} {KEEP[:18]}", KEEP[19:]]),
    "hyphenation": ("A non-exclusive licence under this agree- ment.", "A nonexclusive licence under this agreement."),
    "quotation marks": ('The "Fee" is the Customer\'s - in full.', "The “Fee” is the Customer’s – in full."),
    "a heading's capitals": (["# LATE PAYMENT", PAY], ["# Late payment", PAY]),
    "notes' marks": (f"{PAY}[1] {LAW}", f"{PAY}[2] {LAW}"),
    "struck out": (PAY.replace("30", "[struck out: 20] 30"), PAY),
    "numbered rows": (
        [[["1", "Oak", "5"], ["2", "Elm", "7"], ["3", "Ash", "9"]]],
        [[["4", "Oak", "5"], ["5", "Elm", "7"], ["6", "Ash", "9"]]],
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_layout_is_no_change(case):
    for old, new in (SAME[case], SAME[case][::-1]):
        found = compare(old, new)
        assert (found.changes, found.moved) == ((), ())


DIFFERENT = {
    "a reference to another clause": (
        [f"2.1 {PAY}", f"2.2 {KEEP}", "2.3 Interest runs once Section 2.1 is broken."],
        [f"2.1 {PAY}", f"2.2 {KEEP}", "2.3 Interest runs once Section 2.2 is broken."],
    ),
    "a rate that looks like a renumbered clause": (
        [f"1.5 {PAY}", "1.6 This clause sets interest at 1.5 percent."],
        [f"1.6 {PAY}", "1.7 This clause sets interest at 1.6 percent."],
    ),
    "a figure opens the sentence": (
        [f"2.4 {LAW}", "2.5 Million is the cap."],
        [f"2.4 {LAW}", "2.3 Million is the cap."],
    ),
    "a figure that a page break cut off": (
        ["1. The Customer shall pay the Supplier a monthly fee of EUR", f"51. {LAW}"],
        ["1. The Customer shall pay the Supplier a monthly fee of EUR", f"61. {LAW}"],
    ),
    "a period opens it": ("30 Business Days are allowed.", "20 Business Days are allowed."),
    "a date opens it": ("15. martā sākas noma.", "16. martā sākas noma."),
    "an initial": ("A. Smith signs for the Supplier.", "B. Smith signs for the Supplier."),
    "an item that is referred to": ("The cap does not cover (b) above.", "The cap does not cover (c) above."),
    "a lone value": (["Price:", "500", LAW], ["Price:", "900", LAW]),
    "a loss": ([[["Item", "Result"], ["Tea", "250"]]], [[["Item", "Result"], ["Tea", "(250)"]]]),
    "another column": (
        [[["Item", "Debit", "Credit"], ["Tea", "250", ""]]],
        [[["Item", "Debit", "Credit"], ["Tea", "", "250"]]],
    ),
    "a tick": ("☐ The Customer agrees to marketing.", "☒ The Customer agrees to marketing."),
}


@pytest.mark.parametrize("case", DIFFERENT)
def test_what_looks_like_layout_may_be_a_change(case):
    assert [change.kind for change in compare(*DIFFERENT[case]).changes] == ["changed"]


def test_a_moved_clause_is_listed_apart_and_its_edits_are_found():
    old = [f"1. Law. {LAW}", f"2. Records. {KEEP} {KEEP}", f"3. Payment. {PAY} {PAY}"]
    found = compare(old, [f"1. Records. {KEEP} {KEEP}", f"2. Payment. {PAY} {PAY}", "3. Law. Estonian" + LAW[7:]])
    assert [(each.kind, each.heading) for each in (*found.changes, *found.moved)] == [
        ("changed", "3. Law"),
        ("moved", "3. Law"),
    ]


def test_two_clauses_that_swapped_their_figures_have_changed():
    later = PAY.replace("30", "60")
    swapped = compare(["For goods:", PAY, "For work:", later], ["For goods:", later, "For work:", PAY])
    assert [change.aspects for change in swapped.changes] == [("period",), ("period",)]
    assert listed(["# Goods", PAY, "# Services", later], ["# Goods", later, "# Services", PAY]) == [
        ("changed", "Goods", "“30 days” became “60 days”"),
        ("changed", "Services", "“60 days” became “30 days”"),
    ]


def test_values_swapped_between_two_labels_are_listed():
    old, new = (["Deposit:", f"{a} euros", "Monthly rent:", f"{b} euros"] for a, b in ((500, 900), (900, 500)))
    assert [change.summary for change in compare(old, new).changes] == [
        "“500 euros” became “900 euros”",
        "“900 euros” became “500 euros”",
    ]


def test_an_item_that_went_to_another_list_has_not_just_moved():
    may, may_not = "The Tenant may:", "The Tenant may not:"
    old = [may, "(a) keep a cat in the flat;", "(b) sublet the spare room;", may_not, "(a) smoke on the stairs."]
    new = [may, "(a) keep a cat in the flat;", may_not, "(a) sublet the spare room;", "(b) smoke on the stairs."]
    assert [(change.kind, change.old, change.new) for change in compare(old, new).changes] == [
        ("removed", "(b) sublet the spare room;", ""),
        ("added", "", "(a) sublet the spare room;"),
    ]


def test_a_removed_clause_is_named_though_one_of_its_sentences_lives_on():
    old = [f"1. Payment. {PAY}", f"2. Records. {KEEP} {LAW}"]
    assert [each[:2] for each in listed(old, f"1. Payment. {PAY} {LAW}")] == [("removed", "2. Records")]


def test_a_new_section_and_a_renamed_one():
    assert listed(["# Fees", PAY], ["# Charges", PAY, "# Law", LAW]) == [
        ("added", "Law", "“Latvian law governs this agreement” was added"),
        ("changed", "Charges", "“Fees” became “Charges”"),
    ]


def test_one_of_many_equal_rows():
    rows = [["Tea", "5"]] * 200
    assert listed([rows], [[*rows[:120], ["Tea", "6"], *rows[121:]]]) == [("changed", "(Tea)", "“5” became “6”")]


def test_unrelated_documents_are_pointed_out():
    assert "little text in common" in compare(PAY, LAW).notices[0]


def test_a_document_past_the_limit_or_without_text_is_refused(monkeypatch):
    with pytest.raises(InputError, match=r"old\.txt: has no text"):
        compare_documents(document_of(["---"]), document_of([PAY]), "old.txt", "new.txt")
    monkeypatch.setattr(changes, "MOST_SENTENCES", 1)
    with pytest.raises(InputError, match=r"new\.txt: has more than 1 sentences"):
        compare_documents(document_of([PAY]), document_of([PAY, LAW]), "old.txt", "new.txt")
