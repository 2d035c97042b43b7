import pytest

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.clauses import clause_at
from citewell.engine.documents.passages import split_passages

TEXT = "The parties shall act in good faith and keep each other informed."


def built(*lines):
    """A line that starts with hashes is set as a heading."""
    builder = Builder()
    for line in lines:
        marks, _, text = line.partition(" ")
        builder.heading(text, len(marks)) if line.startswith("#") else builder.paragraph(line)
    return builder.finish()


def paths(*lines):
    return [" > ".join(block.headings) for block in built(*lines).blocks if block.kind == "body"]


@pytest.mark.parametrize(
    ("text", "number", "label"),
    [
        (f"6.2 Effect of Termination. {TEXT}", (6, 2), "6.2 Effect of Termination"),
        (f"6.2. {TEXT}", (6, 2), "6.2."),
        (f"1. DEFINITIONS: {TEXT}", (1,), "1. DEFINITIONS"),
        ("ARTICLE IV - FEES", (4,), "ARTICLE IV - FEES"),
        ("Section 2.01 Term.", (2, 1), "Section 2.01 Term"),
        ("12. pants. Līguma termiņš", (12,), "12. pants. Līguma termiņš"),
    ],
)
def test_a_clauses_number_and_title(text, number, label):
    clause = clause_at(text)
    assert (clause.number, clause.label) == (number, label)


@pytest.mark.parametrize("text", ["2019 was a good year.", "1,200 ships came.", "12.05.2024 Meeting", "Sections vary."])
def test_other_numbers_open_no_clause(text):
    assert clause_at(text) is None


def test_titles_that_are_not_set_apart():
    assert paths(
        "# Lease",
        "## RECITALS",
        TEXT,
        "1. Term and Termination",
        f"1.1 Term. {TEXT}",
        f"(a) {TEXT}",
        f"1.2 {TEXT}",
        f"2. Governing Law. {TEXT}",
        "## 3. Fees",
        TEXT,
        f"4. Limitation of liability. {TEXT}",
    ) == [
        "Lease > RECITALS",
        *["Lease > 1. Term and Termination > 1.1 Term"] * 2,
        "Lease > 1. Term and Termination",
        "Lease > 2. Governing Law",
        "Lease > 3. Fees",
        "Lease > 4. Limitation of liability",
    ]


def test_a_list_inside_a_clause_ends_no_clause():
    steps = [f"{number}. {TEXT}" for number in (1, 2, 3)]
    assert paths(f"1. Fees. {TEXT}", f"2. Support. {TEXT}", *steps[:2], f"3. Term. {TEXT}")[1:] == [
        *["2. Support"] * 3,
        "3. Term",
    ]
    assert paths("# 2. Support", *steps, "# 3. Term", TEXT) == [*["2. Support"] * 3, "3. Term"]


def test_a_list_of_names_holds_no_headings():
    assert (
        paths("# Present", "1. Anna Ozola", "2. Karlis Berzins", TEXT, f"12 Harbour Street. {TEXT}") == ["Present"] * 4
    )


def test_a_bold_name_stays_in_its_clause_but_a_heading_over_the_next_does_not():
    found = paths(
        f"8. Notices. {TEXT}", "# GULL LTD", "2 Quay Road", f"9. Law. {TEXT}", "# GENERAL", f"10. Costs. {TEXT}"
    )
    assert found == ["8. Notices", "8. Notices > GULL LTD", "9. Law", "GENERAL > 10. Costs"]


def test_a_title_under_its_number_is_searched_with_its_text():
    [passage] = split_passages(built("SECTION 2", "SUBJECT MATTER", f"2.1 Engagement. {TEXT}"), 500, 0)
    assert passage.headings == ("SECTION 2 SUBJECT MATTER", "2.1 Engagement")
