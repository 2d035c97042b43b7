import docx
import openpyxl
import pytest

from citewell.engine.asking import conversations
from citewell.engine.asking.conversations import Conversation, add_exchange, find_conversations
from citewell.engine.base.errors import InputError
from citewell.engine.base.store import Store
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.types import Source

CESIS = Answer(
    "Cēsīs", True, 0.9, (Source("kārtība.pdf", 2, "Birojs atrodas\nCēsīs."),), retrieved=(("kārtība.pdf", 2),)
)
REFUSAL = Answer("Nevaru atbildēt", False, 0.1)


def test_a_conversation_comes_back_whole_and_a_refusal_is_no_history():
    begun = Conversation("work")
    add_exchange(begun, "Kur ir birojs?", CESIS)
    saved = add_exchange(begun, "Un noliktava?", REFUSAL)
    assert find_conversations("work") == [saved] and find_conversations("home") == []
    assert (saved.title, saved.history) == ("Kur ir birojs?", (Turn("Kur ir birojs?", "Cēsīs"), Turn("Un noliktava?")))


def test_search_ignores_case_and_diacritics_and_finds_a_new_title():
    first = add_exchange(Conversation("work"), "Kur ir birojs?", CESIS)
    second = conversations.rename_conversation(add_exchange(Conversation("work"), "Cik?", REFUSAL), "Algas")
    assert find_conversations("work", "CESIS kartiba") == [first]
    assert find_conversations("work", "algas") == [second]
    conversations.delete_conversation(first)
    assert find_conversations("work") == [second]


def test_an_export_holds_the_sources_and_no_markup_of_the_text(tmp_path):
    conversation = add_exchange(Conversation("work"), "Kur ir ![birojs](x.png)?", CESIS)
    markdown = conversations.export_conversation(conversation, tmp_path / "a.md").read_text(encoding="utf-8")
    assert markdown == "## Kur ir !\\[birojs\\](x.png)?\n\nCēsīs\n\n> Birojs atrodas Cēsīs.\n>\n> — kārtība.pdf, p. 2\n"
    plain = conversations.export_conversation(conversation, tmp_path / "a.txt").read_text(encoding="utf-8")
    assert plain.endswith("Cēsīs\n\nkārtība.pdf, p. 2: “Birojs atrodas Cēsīs.”\n")


def test_a_newer_format_is_not_misread():
    Store("conversations").put("x", {**Conversation("work").to_dict(), "version": 99})
    with pytest.raises(InputError, match="newer Citewell"):
        find_conversations("work")


def test_word_and_excel_exports_are_real_files_in_which_text_stays_text(tmp_path):
    conversation = add_exchange(add_exchange(Conversation("work"), "=1+1\x07?", CESIS), "Cik?", REFUSAL)
    word = docx.Document(conversations.export_conversation(conversation, tmp_path / "a.docx"))
    assert [each.text for each in word.paragraphs][1:3] == ["Cēsīs", "kārtība.pdf, p. 2: “Birojs atrodas Cēsīs.”"]
    sheet = openpyxl.load_workbook(conversations.export_conversation(conversation, tmp_path / "a.xlsx")).active
    assert [cell.value for cell in sheet[2]][1:5] == ["Cēsīs", "kārtība.pdf", 2, "Birojs atrodas Cēsīs."]
    assert (sheet["A2"].value[:4], sheet["A2"].data_type, sheet["B3"].value) == ("=1+1", "s", REFUSAL.text)
