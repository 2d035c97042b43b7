"""Whatever a file holds, our readers give a sound document or a reason."""

import csv
import io
from html import escape
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support.documents import quoted, save_zip, sentences

from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import markdown, odt, plain, web, word, workbook
from citewell.engine.documents.passages import split_passages
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.engine.text.struck import live

TEXT = st.lists(st.sampled_from([*"aā 1.,;:|\"'\n\f[]#*~-<>&☐☒", "The ", "2024", ". B"])).map("".join)
WORD_TAGS = "p r t tbl tr tc sdt sdtPr sdtContent fldChar ffData checkBox oMath f rad sym br del rPr strike pPr sectPr"
ODT_TAGS = "p h span note table table-row table-cell annotation frame image object control list-item soft-page-break"
WEB_TAGS = "p h1 s sup ol li table tr td th math mfrac select input img pre font"


def markup(tags):
    def element(children):
        return st.builds(
            "<{0} {1}>{2}</{0}>".format,
            st.sampled_from(tags.split()),
            st.sampled_from(["", 'fldCharType="begin"', 'fldCharType="end"', 'type="page"', 'rowspan="3"']),
            st.lists(children, max_size=4).map("".join),
        )

    return st.recursive(TEXT.map(lambda text: escape(text.replace("\f", ""))), element, max_leaves=12)


def check(reader, content):
    try:
        document = reader.read(File(Path("a"), encoding="utf-8", content=content))
    except UnreadableDocument as error:
        assert "quotation mark" in error.reason
        return
    for block in document.blocks:
        for sentence in block.sentences:
            assert quoted(document, sentence).strip()
            assert block.kind == "table" or quoted(document, sentence) == sentence.text
    assert not any("\ufdd0" <= each <= "\ufdd2" for page in document.pages for each in page.text)
    assert bool(split_passages(document, 60, 10)) == bool(document.blocks)


def zipped(part, content):
    return save_zip(io.BytesIO(), {part: content}).getvalue()


@given(TEXT)
def test_any_text(text):
    for reader in (plain, markdown, workbook):
        check(reader, text.encode())


@given(markup(WEB_TAGS))
def test_any_web_page(body):
    check(web, body.encode())


@given(markup(WORD_TAGS))
def test_any_word_file(body):
    check(word, zipped("word/document.xml", f"<document><body><p>{body}</p>{body}</body></document>"))


@given(markup(ODT_TAGS))
def test_any_opendocument_file(body):
    check(odt, zipped("content.xml", f"<content><body><text><p>{body}</p>{body}</text></body></content>"))


@given(st.lists(st.tuples(TEXT.map(lambda text: text.replace("\f", "")), st.booleans())))
def test_no_struck_word_is_left_live(runs):
    page = "".join(f"<s>{escape(text)} gone {escape(text)}</s>" if is_out else escape(text) for text, is_out in runs)
    document = web.read_markup(page)
    parts = [*sentences(document), *(each for passage in split_passages(document, 60, 0) for each in passage.sentences)]
    assert not any("gone" in live(part.text) for part in parts)


@given(st.lists(st.tuples(*[TEXT.map(str.lstrip)] * 3).map(list)), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(rows, delimiter):
    rows, text = [["name", "town", "sum"], *rows], io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    assert list(DelimitedBook(text.getvalue(), "a.csv").lines()) == rows
