"""A document with deadlines scattered over it, and a model that finds them."""

from support.libraries import write_pdf

DEADLINES = {
    1: "Invoices are paid within 30 days.",
    6: "Faults are reported within 45 days.",
    12: "Keys go back within 7 days.",
}
REQUEST = "list all deadlines and notice periods"


def terms(folder):
    pages = [DEADLINES.get(page, f"The garden has a bench of colour number {page}.") for page in range(1, 13)]
    return write_pdf(folder / "terms.pdf", pages)


def finds_deadlines(model):
    def chooser(prompt, options):
        if list(options) != ["Yes", "No"]:
            return [1 / len(options)] * len(options)
        text, _, sought = prompt.messages[-1].text.rpartition("\n")
        return [0.999, 0.001] if "within" in text and "deadline" in sought else [0.001, 0.999]

    def reply(request):
        asked = request.prompt.messages[-1].text
        return "Unknown" if "Question:" in asked else "a deadline" if "deadline" in asked else "a zeppelin"

    model.chooser, model.reply = chooser, reply
