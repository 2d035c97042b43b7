import json
import pickle
import re

import pytest

import citewell
from citewell.engine.base.errors import Cancelled
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.programs.program import Program


def calculator(request):
    """Writes code for the sum in the task, but only when it was shown code for sums."""
    shown_sums = "4821 * 367" in request.prompt.text
    if request.prompt.prefill.endswith("code]\n#1:") and shown_sums:
        return f" print({re.search(r'[0-9].*[0-9]', request.prompt.messages[-1].text)[0]})"
    return " [EOQ]" if re.search(r"Q\d+:$", request.prompt.prefill) else " 0"


@pytest.fixture
def sums(tmp_path, scripted):
    scripted.reply = calculator
    rows = [{"input": "6 * 7 =", "answer": 42}, {"input": "2 + 2 =", "answer": "5"}, {"input": "9 - 1 ="}]
    path = tmp_path / "sums.jsonl"
    path.write_text("\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-16")
    return path


def test_solve_edit_run_on_and_save(cli, sums, tmp_path):
    file = tmp_path / "program.txt"
    status, result, _ = cli("solve", "What is 6 * 7?", "--output", file)
    assert (status, result["answer"]) == (0, "42")
    assert result["steps"][-1] == {"tool": "execute code", "input": "#1", "output": "42"}

    file.write_text(file.read_text().replace("print(6 * 7)", "print(6 * 7 + 1)"))
    assert cli("solve", "--program", file, "--save", "mine")[1]["answer"] == "43"
    assert "saved/mine" in cli("solve", "What is 8 * 7?")[1]["demonstrations"]


def test_from_step_trusts_an_edited_output(sums):
    program = "Input: 1 + 1 =\nQ1: [generate python code]\n#1: print(1 + 1)\nQ2: [execute code] #1\n#2: 3\nAns: 2"
    assert citewell.solve(program=program, from_step=2).answer == "3"


@pytest.mark.parametrize("edit", [("5 + 3 = 8", "5 - 3 = 2"), ("a = 5 + 3", "a = 5 - 3")])
def test_either_the_working_or_its_code_can_be_corrected(scripted, edit):
    scripted.replies = [" So she has 5 + 3 = 8 figs."] * 2
    wrong = citewell.solve("Una had 5 figs and ate 3 of them. How many figs does she have?")
    corrected = citewell.solve(program=str(wrong.program).replace(*edit))
    assert (wrong.answer, corrected.answer) == ("8", "2")
    assert citewell.solve(program=corrected.program).program == corrected.program


def test_working_that_stops_short_is_brought_to_a_conclusion(scripted):
    scripted.replies = [" Leo is 9 * 2 = 18 now.", " in 3 years he will be 18 + 3 = 22."] * 2
    solution = citewell.solve("Ida is 9 and Leo is twice as old. How old will Leo be in 3 years?")
    assert solution.steps[0].output == "Leo is 9 * 2 = 18 now.\nSo in 3 years he will be 18 + 3 = 22."
    assert solution.answer == "21"
    assert scripted.requests[1].prompt.text.startswith(scripted.requests[0].prompt.text)


def test_steps_are_reported_live(sums):
    seen = []
    solution = citewell.solve("6 * 7 =", job=Job(seen.append))
    assert [len(progress.item.steps) for progress in seen if progress.item] == [1, 2]
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_batch_is_marked_and_decoded_together(cli, sums, scripted, monkeypatch):
    sizes, generate_many = [], scripted.generate_many
    monkeypatch.setattr(scripted, "generate_many", lambda many, cancel: sizes.append(len(many)) or generate_many(many))
    result = cli("solve", "--batch", sums)[1]
    assert (result["accuracy"], result["unscored"], sizes) == (0.5, 1, [3])
    assert [row["answer"] for row in result["rows"]] == ["42", "4", "8"]


def test_a_stopped_batch_goes_on_where_it_was(sums, scripted):
    job = Job(lambda progress: progress.done == 2 and job.cancel.set())
    with pytest.raises(Cancelled):
        citewell.solve(batch=sums, job=job)
    scripted.requests.clear()
    assert [row.answer for row in citewell.solve(batch=sums).rows] == ["42", "4", "8"]
    assert len(scripted.requests) == 1


def test_labelled_examples_pick_the_group(sums):
    task = "Sort these words alphabetically: 3 * 5"
    assert citewell.solve(task).demonstrations == ("strings/sorting",)
    assert citewell.solve(task, examples=sums).demonstrations[0].startswith("arithmetic/")


def test_a_named_memory_lasts_and_another_does_not(cli, scripted):
    scripted.replies = [" [write] (cat) Muris", " [EOQ]", " Saved."]
    cli("solve", "Remember my cat Muris.", "--memory", "home")
    for options, output in ((["--memory", "home"], "Muris"), ([], "Error: nothing is kept")):
        scripted.replies = [" [read] cat", " [EOQ]", " #1"]
        assert cli("solve", "Recall my cat.", *options)[1]["answer"].startswith(output)
    assert cli("solve", "--list-memories")[1] == {"memories": {"home": {"cat": "Muris"}}}
    assert cli("solve", "--forget", "home")[1] == {"memories": {}}


@pytest.mark.parametrize("named", [True, False])
def test_search_gives_sources_from_the_documents(cli, scripted, tmp_path, named):
    (tmp_path / "lease.txt").write_text("The lease was signed by Anna Kalna.")
    if not named:
        citewell.add(tmp_path, library="contracts")
    scripted.replies = [" [search] lease signed", " [EOQ]", " Anna Kalna"]
    result = cli("solve", "Who signed the lease?", *(["--docs", tmp_path] if named else []))[1]
    assert "Anna Kalna" in result["steps"][0]["output"]
    assert [(source["file"], source["page"]) for source in result["sources"]] == [("lease.txt", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"input": "a"}\n\n{"input": ', "line 3: is not JSON"),
        ('{"text": "a"}', 'line 1: has no "input"'),
        ("", "no tasks"),
    ],
)
def test_a_bad_batch_file_is_explained(cli, tmp_path, content, message):
    (tmp_path / "rows.jsonl").write_text(content)
    status, _, error = cli("solve", "--batch", tmp_path / "rows.jsonl")
    assert status == 2 and "rows.jsonl" in error and message in error


@pytest.mark.parametrize(
    "arguments", [[], [" "], ["x", "--batch", "y"], ["--program", "absent.txt"], ["x", "--from-step", 1]]
)
def test_bad_usage_needs_no_model(cli, arguments):
    status, _, error = cli("solve", *arguments)
    assert status == 2 and "model" not in error


def test_a_real_model_writes_code_and_keeps_to_the_grammar(real):
    solution = citewell.solve("What is 7319 * 268?", settings=real)
    assert (solution.answer, solution.steps[-1].tool) == ("1961492", "execute code")

    before = load_model(real).usage.prompt_tokens
    noted = Program.parse("Input: What is 12 * 12?\nQ1: [write] (side) 12")
    solution = citewell.solve(program=noted, settings=real.changed(max_steps=2))
    assert solution.answer and Program.parse(str(solution.program)) == solution.program
    assert load_model(real).usage.prompt_tokens - before < 100  # The demonstrations were not read again.
