import io
import os
import pickle
import tempfile
import threading

import docx
import pymupdf
import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from support.documents import PROSE, put, put_lines, save_pdf, save_zip

import citewell
from citewell.engine.base.errors import Cancelled
from citewell.engine.documents import limits
from citewell.engine.documents.errors import NeedsPassword, ParserFailed, UnreadableDocument
from citewell.engine.documents.parsing import parse
from citewell.engine.documents.pdf.read import share_out
from citewell.engine.documents.reader import read_document, read_documents
from citewell.engine.documents.workers import Workers

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def locked(path):
    options = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "ķirbis", "owner_pw": "other"}
    return save_pdf(path, lambda page: put(page, 72, 200, "The safe is blue."), **options)


def test_each_bad_file_gets_its_reason_and_the_batch_goes_on(tmp_path):
    pdf = save_pdf(tmp_path / "whole.pdf", lambda page: put_lines(page, 72, 100, PROSE)).read_bytes()
    word = save_zip(tmp_path / "parts.zip", {"word/document.xml": "<w:document><unclosed>"}).read_bytes()
    cases = {
        "empty.txt": (b"", "is empty"),
        "blank.md": (b" \n\n", "holds no text"),
        "cut.pdf": (pdf[:60], "damaged"),
        "cut.docx": (word[:50], "damaged"),
        "broken.docx": (word, "damaged"),
        "pdf.docx": (pdf, "Rename it to end in .pdf"),
        "word.pdf": (word, "Rename it to end in .docx"),
        "login.pdf": (b"<!DOCTYPE html><html>Please log in", "Rename it to end in .html"),
        "noise.txt": (bytes(range(256)) * 9, "is not really a .txt file"),
        "old.doc": (OLE, "damaged"),
        "old.xls": (OLE, "damaged"),
        "old.ppt": (OLE, "save it as .pptx"),
        "xml.xls": (b'<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Table>', "save it as .docx or"),
        "bodiless.docx": (save_zip(io.BytesIO(), {"word/document.xml": "<a/>"}).getvalue(), "damaged or cut short"),
        "cut.msg": (OLE, "damaged"),
        "cut.png": (b"\x89PNG\r\n", "no legible text"),
        "renamed.xlsx": (OLE, "old Office file under a new name"),
        "song.mp3": (b"ID3", "type that is not read"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    paths = [*(tmp_path / name for name in cases), tmp_path / "absent.pdf", tmp_path / "whole.pdf"]
    results = dict(read_documents(paths))
    assert list(results) == paths
    for name, (_, reason) in cases.items():
        assert reason in results[tmp_path / name].reason, name
    assert str(pickle.loads(pickle.dumps(results[paths[-2]]))).startswith("absent.pdf: was not found")
    assert results[paths[-1]].pages[0].text == PROSE


def test_passwords(tmp_path):
    path = locked(tmp_path / "safe.pdf")
    with pytest.raises(NeedsPassword, match="needs a password"):
        read_document(path)
    with pytest.raises(NeedsPassword, match="did not open with that password"):
        read_document(path, "guess")
    assert read_document(path, "ķirbis").pages[0].text == "The safe is blue."


def test_an_encrypted_word_file_is_opened_in_memory(tmp_path, monkeypatch):
    made, plain = docx.Document(), io.BytesIO()
    made.add_paragraph("The safe is green.")
    made.save(plain)
    with (tmp_path / "a.docx").open("wb") as output:
        OOXMLFile(plain).encrypt("ķirbis", output)
    for wrong in (None, "guess"):
        with pytest.raises(NeedsPassword, match=r"a\.docx"):
            read_document(tmp_path / "a.docx", wrong)
    assert read_document(tmp_path / "a.docx", "ķirbis").pages[0].text == "The safe is green."
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "nowhere"))
    assert parse(tmp_path / "a.docx", "encrypted", "ķirbis").pages[0].text == "The safe is green."


def test_a_password_that_is_not_needed_does_no_harm(tmp_path):
    options = {"encryption": pymupdf.PDF_ENCRYPT_RC4_128, "owner_pw": "no copying"}
    path = save_pdf(tmp_path / "a.pdf", lambda page: put(page, 72, 200, "Open to all."), **options)
    assert read_document(path, "spare").pages[0].text == "Open to all."


def test_limits_are_named(tmp_path, monkeypatch):
    for name, limit in (("MAX_TEXT_BYTES", 10), ("MAX_UNPACKED_XML_BYTES", 1000), ("MAX_PAGES", 1)):
        monkeypatch.setattr(limits, name, limit)
    (tmp_path / "long.txt").write_text(PROSE)
    with pytest.raises(UnreadableDocument, match="larger than the limit"):
        read_document(tmp_path / "long.txt")
    with pytest.raises(UnreadableDocument, match="unpacks to more than the limit"):
        read_document(save_zip(tmp_path / "big.docx", {"word/document.xml": " " * 2000}))
    with pytest.raises(UnreadableDocument, match="has 2 pages; the limit is 1"):
        share_out(save_pdf(tmp_path / "two.pdf", id, id), None)


@pytest.fixture
def workers(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(
        "import os, time\ndef crash(path): os._exit(9)\n"
        "def hang(path): time.sleep(600)\ndef pid(path): return os.getpid()"
    )
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])))
    pool = Workers(1)
    yield pool
    pool.close_idle()


def test_a_child_is_reused_until_it_crashes_or_hangs(workers, tmp_path, monkeypatch):
    first = workers.call("faulty:pid", tmp_path)
    assert workers.call("faulty:pid", tmp_path) == first
    with pytest.raises(ParserFailed, match="crashed the parser"):
        workers.call("faulty:crash", tmp_path)
    assert workers.call("faulty:pid", tmp_path) != first
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.2)
    with pytest.raises(ParserFailed, match="hung the parser"):
        workers.call("faulty:hang", tmp_path)


def test_cancelling_stops_a_parse_that_is_under_way(workers, tmp_path):
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    with pytest.raises(Cancelled):
        workers.call("faulty:hang", tmp_path, stop=stop)
    with pytest.raises(Cancelled):
        list(read_documents([tmp_path / "a.txt"], cancel=stop))


def test_the_command_and_the_function_agree(cli, tmp_path):
    path = locked(tmp_path / "safe.pdf")
    status, output, _ = cli("read", path, "--password", "ķirbis")
    assert (status, output) == (0, citewell.read(path, "ķirbis").to_dict())
    assert output["pages"] == [{"page": 1, "text": "The safe is blue.", "state": "text", "page_estimated": False}]
    status, _, errors = cli("read", path)
    assert status == 2
    assert "safe.pdf: is encrypted" in errors
