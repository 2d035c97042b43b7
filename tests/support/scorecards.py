"""Small reports, questionnaires and answer files for the scorecard tests."""

import json
import re

REPORT = """The company publishes a whistleblowing policy for all employees.

Women hold 40% of the seats on the board.

The company reduces its waste by composting all kitchen scraps.

The company does not buy renewable electricity."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def entry(code, score, variation="v1", question="Is it so?", answer=None, **more):
    answer = ("YES." if score else "NO") if answer is None else answer
    fields = {"section": "S", "code": code, "variation": variation, "question": question, "answer": answer}
    return {**fields, "source_contents": [], "source_pages": [], "score": score, **more}


def answer_file(path, *entries):
    return write(path, json.dumps(entries))


def worked_example(path):
    base, varied = [0, 2, 2, 2, 2, 2, 2], {3: 2, 5: 0, 6: 2, 7: 2}
    entries = [entry(f"A.{n}", s, question="How so?" if n == 4 else "Is it so?") for n, s in enumerate(base, 1)]
    return answer_file(path, *entries, *(entry(f"A.{n}", score, "v2") for n, score in varied.items()))


def grading_chooser(prompt, options):
    """Grades every answer as full, and has no opinion on anything else."""
    return [0.1, 0.1, 0.7, 0.1] if len(options) == 4 else [1 / len(options)] * len(options)


def reading_reply(request):
    """Points at a sentence on the question's subject, and says No if it has "not". Other questions are about waste."""
    if not request.prompt.prefill.startswith("Sentence:"):
        return "The company reduces its waste by composting all kitchen scraps."
    text, _, question = request.prompt.messages[-1].text.partition("Question:")
    subject = {word[:6] for word in re.findall(r"\w{7,}", question)} - {"compan"}
    sentences = dict(re.findall(r"\[(\d+)\] ([^[]*)", text))
    number = next((number for number, line in sentences.items() if any(word in line for word in subject)), "None")
    if request.prompt.prefill.endswith("Verdict:"):
        return " No" if " not " in sentences[number] else " Yes"
    return f" {number}"
