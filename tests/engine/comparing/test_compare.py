import io
import random
import zipfile

import docx
import pymupdf
import pytest
from PIL import Image
from support.contracts import contract, edited, paragraphs, write_flowing_pdf, write_word
from support.libraries import write_text
from support.workbooks import converted, needs_libreoffice

import citewell
from citewell.engine.comparing.changes import compare_documents
from citewell.engine.documents.builder import Builder, Row

OLD = """# Lease

1. Rent. The Tenant pays the rent within 30 days. The rent is <fixed> & final.

2. Pets. The Tenant may keep a cat.

3. Law. Latvian law governs this lease.

| Item | Price |
| --- | --- |
| Parking | 40 |
| Storage | 15 |
| Garden | 25 |
"""
NEW = """# Lease

1. Rent. The Tenant pays the rent within 60 days. The rent is <fixed> & final.

2. Law. Latvian law governs this lease.

3. Notices. Every notice goes by registered post.

| Item | Price |
| --- | --- |
| Parking | 55 |
| Garden | 25 |
| Sauna in the yard | 99 |
"""


@pytest.fixture
def versions(tmp_path):
    return write_text(tmp_path / "old.md", OLD), write_text(tmp_path / "new.md", NEW)


def text_of(path):
    """As the reader takes it, which accepts every tracked change."""
    return [block.text for block in citewell.read(path).document.blocks if block.kind not in ("margin", "comment")]


def test_the_command_needs_no_model(cli, versions):
    status, result, _ = cli("compare", *versions)
    assert status == 0
    first = result["changes"][0]
    assert {key: first[key] for key in ("kind", "heading", "old", "new", "summary")} == {
        "kind": "changed",
        "heading": "1. Rent",
        "old": "The Tenant pays the rent within 30 days.",
        "new": "The Tenant pays the rent within 60 days.",
        "summary": "“30 days” became “60 days”",
    }
    quoted = [(source["file"], source["page"], source["quote"]) for source in first["sources"]]
    assert quoted == [("old.md", 1, first["old"]), ("new.md", 1, first["new"])]
    assert sorted(change["kind"] for change in result["changes"]) == [
        *["added"] * 2,
        *["changed"] * 2,
        *["removed"] * 2,
    ]


@pytest.mark.parametrize("seed", range(2))
def test_word_against_a_pdf_with_furniture_and_other_line_breaks(tmp_path, seed):
    rng = random.Random(seed)
    old = contract(rng, 60)
    new, expected = edited(old, rng, 15)
    found = citewell.compare(
        write_word(tmp_path / "old.docx", paragraphs(old)),
        write_flowing_pdf(tmp_path / "new.pdf", paragraphs(new), width=330 + 90 * seed),
    )
    assert {change.heading.partition(" ")[2]: change.kind for change in found.changes} == expected


def test_page_numbers_typed_into_a_text_file_are_no_change(tmp_path):
    rent, law = "The rent is due monthly.", "Latvian law governs this lease."
    old = write_text(tmp_path / "old.txt", f"{rent}\n\nPage 1 of 2\n\f{law}\n\nPage 2 of 2\n")
    assert citewell.compare(old, write_text(tmp_path / "new.txt", f"{rent} {law}")).changes == ()


def test_a_tables_header_that_each_page_repeats_is_no_change(tmp_path):
    header, rows = "| Item | Price |\n| --- | --- |\n", [f"| Part {number} | {number * 7} |\n" for number in range(6)]
    old = write_text(tmp_path / "old.md", header + "".join(rows))
    builder = Builder()
    for part in (rows[:3], rows[3:]):
        builder.table([Row(line.strip("|\n").split("|")) for line in ("| Item | Price |", *part)])
        builder.turn_page()
    assert compare_documents(citewell.read(old).document, builder.finish()).changes == ()


def test_only_the_changed_words_are_highlighted(tmp_path):
    texts = ["Notice takes 60 days.", "The deposit of 60 euros is due in {} days."]
    old, new = (write_flowing_pdf(tmp_path / f"{days}.pdf", [texts[0], texts[1].format(days)]) for days in (30, 60))
    (change,) = citewell.compare(old, new).changes
    picture = Image.open(io.BytesIO(citewell.pages.render(str(new), marks=change.after.marks).png))
    with pymupdf.open(new) as pdf:
        sixties = [pymupdf.Rect(word[:4]).round() for word in pdf[0].get_text("words") if word[4] == "60"]
    green = change.after.marks[0].colour
    assert [green in {colour for _, colour in picture.crop(tuple(box)).getcolors(9999)} for box in sixties] == [
        False,
        False,
        True,
    ]


def test_the_word_file_reads_as_the_new_version_once_accepted(versions, tmp_path):
    citewell.compare(*versions, output=tmp_path / "changes.docx")
    assert text_of(tmp_path / "changes.docx") == text_of(versions[1])
    assert "“30 days” became “60 days”" in [
        comment.text for comment in docx.Document(tmp_path / "changes.docx").comments
    ]


@needs_libreoffice
def test_libreoffice_sees_tracked_changes(versions, tmp_path):
    from lxml import etree

    citewell.compare(*versions, output=tmp_path / "changes.docx")
    with zipfile.ZipFile(converted(tmp_path / "changes.docx", tmp_path, "odt")) as archive:
        content = etree.fromstring(archive.read("content.xml"))
    deleted = " ".join(text for each in content.iterfind(".//{*}deletion/{*}p") for text in each.itertext())
    assert "30" in deleted and "The Tenant may keep a cat." in deleted and "Latvian" not in deleted
    assert len(content.findall(".//{*}insertion")) >= 3


@pytest.mark.parametrize(("name", "message"), [("changes.pdf", "End the name with .docx"), ("new.docx", "an input")])
def test_a_bad_output_is_refused_and_nothing_is_lost(cli, versions, tmp_path, name, message):
    new = write_word(tmp_path / "new.docx", ["The rent is due."])
    saved = new.read_bytes()
    status, result, _ = cli("compare", versions[0], new, "--output", tmp_path / name)
    assert status == 2 and message in result["error"] and new.read_bytes() == saved


def test_a_locked_version(cli, versions, tmp_path):
    with pymupdf.open(write_flowing_pdf(tmp_path / "plain.pdf", ["The rent is due."])) as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="kolka")
    status, result, _ = cli("compare", tmp_path / "plain.pdf", tmp_path / "locked.pdf")
    assert status == 2 and result["error"].startswith("locked.pdf: is encrypted")
    assert cli("compare", tmp_path / "plain.pdf", tmp_path / "locked.pdf", "--password", "kolka")[1]["changes"] == []


RENT = "The Tenant pays the rent within {} days."


@pytest.mark.parametrize(
    ("before", "now", "meaning"),
    [
        (RENT.format(30), RENT.format(60), f"{RENT.format(60)[:-1]} (before: {RENT.format(30)[:-1]})."),
        (RENT.format(60), RENT.format(30), ""),
        (RENT.format(30), RENT.format(90), ""),
        (RENT.format(30), "The Landlord waives every penalty for late rent.", ""),
        ("The Tenant pays the rent.", "The Tenant pays the rent.", ""),
    ],
    ids=["borne out", "reversed", "another figure", "made up", "true of both"],
)
def test_a_meaning_is_kept_only_where_both_texts_bear_it_out(scripted, versions, before, now, meaning):
    scripted.replies = [f"Point: the rent\nBefore: {before}\nNow: {now}"]
    found = citewell.compare(*versions, explain=1)
    assert [change.meaning for change in found.changes] == [meaning, *[""] * 5]
    assert any("left out" in notice for notice in found.notices) == (not meaning)
