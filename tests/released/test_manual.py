"""Programs that follow the released manual keep working."""

import importlib

import pytest

import citewell

SHOWN = {
    "": "add list remove read search ask grid solve summarize score validate tune demo export_grid apply_settings "
    "classify_all Settings Job Progress CitewellError Answer Source Turn Server",
    ".models": "list get import_ export remove recommend",
    ".setup": "model_shelf set_up next_after remove_model",
    ".libraries": "opened contents passages create rescan embed unwatch remove delete",
    ".tables": "list_tables query_tables export_rows",
    ".pages": "render",
    ".conversations": "Conversation ask warm find rename export delete",
    ".programs": "Program read_program compare shelf save_demonstration remove_demonstration save_memory",
    ".summaries": "compare export",
    ".scorecards": "review export sample_questionnaire",
    ".workbook": "template import_rows generate TestCase read_cases append_cases read_runs read_weights save_weights "
    "read_columns choose_columns has_answers Endpoint try_chatbot review_order save_verdicts",
    ".runs": "outline read_book difference score_with save_weights locate copy_samples",
    ".overviews": "Contents PageImage ModelShelf Demonstration ProgramShelf Attempt Run Book Outline Difference",
    ".engine.programs.tools": "Tool ToolContext ToolError",
    ".engine.scorecards.api": "score review clear_review export save draft_questionnaire read_questionnaire",
    ".engine.conversations": "Conversation Exchange add_exchange load_conversation find_conversations "
    "rename_conversation export_conversation delete_conversation",
    ".engine.documents.reader": "read_document read_documents",
    ".engine.documents.passages": "split_passages",
    ".engine.documents.render": "render_page",
    ".engine.documents.builder": "Builder",
}


@pytest.mark.parametrize("path", SHOWN)
def test_the_names_are_there(path):
    module = importlib.import_module(f"citewell{path}")
    assert [name for name in SHOWN[path].split() if not callable(getattr(module, name, None))] == []


def test_the_example_of_a_review(user):
    from citewell.engine.scorecards import api

    card = api.score("questions.csv", docs="acme")
    card = api.review(card, card.least_confident_first()[0], score=2, note="See page 14")
    assert api.export(card, "acme.pdf").read_bytes().startswith(b"%PDF")
    assert [(each.score, each.review.note) for each in card.findings() if each.review] == [(2, "See page 14")]


def test_there_is_one_review_and_it_does_not_guess_what_none_means(user):
    from citewell.engine.scorecards import api

    assert citewell.scorecards.review is api.review
    card = citewell.score(answers="answer.json", answer_file="copy.json")
    finding = card.rows[2].main
    with pytest.raises(citewell.CitewellError, match="not None"):
        api.review(card, finding, None)
    card = api.review(card, finding)
    assert citewell.score(answers="copy.json").rows[2].main.status == "confirmed"
    citewell.scorecards.clear_review(card, finding)
    assert citewell.score(answers="copy.json").rows[2].main.status == "unreviewed"
