import pickle

import docx
import pytest
from rouge_score.rouge_scorer import RougeScorer
from support.summaries import HARBOUR, echo

import citewell
from citewell.engine.cli.main import main
from citewell.engine.summaries.api import export
from citewell.engine.summaries.rouge import rouge
from citewell.engine.summaries.types import ROUGE_KINDS, STRATEGIES

REFERENCE = "The Vidrupe harbour was rebuilt.\nFerry traffic rose by 40% in two years."


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "ostas ziņojums.txt"
    path.write_text("\f".join(HARBOUR), encoding="utf-8")
    path.with_suffix(".abstract.txt").write_text(REFERENCE, encoding="utf-16")
    return path


def test_rouge_equals_the_packages_own_in_english_and_keeps_latvian_words_whole():
    summary = "Traffic on ferries rose by 40%.\nThe harbour of Vidrupe was dredged."
    theirs = RougeScorer(ROUGE_KINDS).score(REFERENCE, summary)
    assert rouge(summary.replace("\n", " "), REFERENCE) == {k: round(100 * theirs[k].fmeasure, 2) for k in theirs}
    assert rouge("kāja", "kēja")["rouge1"] == 0


def test_the_json_holds_summary_notes_rouge_and_quotes(scripted, cli, report):
    scripted.reply = echo
    status, result, _ = cli(
        "summarize", report, "--strategy", "quick", "--words", 40, "--reference", report.with_suffix(".abstract.txt")
    )
    assert status == 0
    assert result["rouge"] == rouge(result["summary"], REFERENCE)
    assert result["notes"]
    for sentence in result["sentences"]:
        source = sentence["sources"][0]
        assert source["file"] == report.name
        assert source["quote"] == sentence["text"]
        assert source["quote"] in HARBOUR[source["page"] - 1]


def test_a_librarys_document_is_found_by_its_name(scripted, cli, report):
    scripted.reply = echo
    citewell.add([report], library="ports")
    _, result, _ = cli("summarize", report.name, "--library", "ports")
    assert result["path"] == str(report)
    assert "harbour" in result["summary"]


def test_saved_notes_can_be_edited_and_passed_back(scripted, cli, report, tmp_path):
    scripted.reply, notes = echo, tmp_path / "notes.txt"
    cli("summarize", report, "--words", 40, "--save-notes", notes)
    notes.write_bytes(notes.read_bytes().replace(b"Vidrupe", b"old").replace(b"\n", b"\r\n"))
    assert "the old harbour" in cli("summarize", report, "--words", 40, "--notes", notes)[1]["summary"]


def test_exports_cite_pages_flag_inventions_and_keep_markup_as_text(scripted, report, tmp_path):
    scripted.replies = ["The channel was deepened to 9 metres. Open <b>this</b> ![image](x.png) now\x07."]
    summary = citewell.summarize(report, strategy="running")
    assert pickle.loads(pickle.dumps(summary)) == summary

    markdown = export(summary, tmp_path / "summary.md").read_text(encoding="utf-8")
    assert f"9 metres. ([p. 2](<{report.as_uri()}#page=2>))" in markdown
    assert r"Open \<b\>this\</b\> !\[image\](x.png)" in markdown
    assert markdown.count("no support found") == 1
    body = docx.Document(export(summary, tmp_path / "summary.docx")).paragraphs[1]
    assert "9 metres. [p. 2] Open <b>this</b>" in body.text
    assert "[no support found]" in body.text
    assert body.hyperlinks[0].address.endswith("#page=2")


def test_a_folder_compares_every_strategy_and_skips_what_cannot_be_read(scripted, cli, capsys, report, tmp_path):
    scripted.reply = lambda request: "Ferry traffic rose by 40% in two years."
    (tmp_path / "other.txt").write_text(HARBOUR[2])
    (tmp_path / "broken.pdf").write_bytes(b"")
    status, result, _ = cli("summarize", tmp_path, "--chart", tmp_path / "out" / "chart.png")
    assert status == 0
    assert [(row["strategy"], row["documents"], row["with_reference"]) for row in result["table"]] == [
        (strategy, 2, 1) for strategy in STRATEGIES
    ]
    assert result["table"][3]["rouge1"] == round(rouge(scripted.reply(None), REFERENCE)["rouge1"], 1)
    assert list(result["skipped"]) == ["broken.pdf"]
    assert (tmp_path / "out" / "chart.png").read_bytes().startswith(b"\x89PNG")

    asked = len(scripted.requests)
    assert main(["summarize", str(tmp_path), "--strategy", "base,running"]) == 0
    assert capsys.readouterr().out.split()[:3] == ["strategy", "base", "running"]
    assert len(scripted.requests) == asked


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "summary.pdf"], ".md or .docx"),
        (["--reference", "absent.txt"], "absent.txt"),
        (["--notes", "absent.txt"], "absent.txt"),
        (["--strategy", "all", "--output", "summary.md"], "one summary"),
        (["--chart", "chart.txt"], ".png"),
        (["--save-notes", "ostas ziņojums.txt"], "already an input"),
    ],
)
def test_bad_options_stop_before_the_model_is_asked(scripted, cli, report, monkeypatch, options, message):
    monkeypatch.chdir(report.parent)
    status, result, _ = cli("summarize", report, *options)
    assert status == 2
    assert message in result["error"]
    assert not scripted.requests


@pytest.mark.parametrize("strategy", ["default", "base"])
def test_a_real_model_writes_a_supported_summary(real, report, strategy):
    summary = citewell.summarize(report, strategy=strategy, words=40, settings=real)
    assert "harbour" in summary.text.lower()
    assert any(sentence.sources for sentence in summary.sentences)
    assert "[write]" in summary.program
    assert summary.tokens > 0
