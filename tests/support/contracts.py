"""Made-up contracts, random edits to them, and the same contract saved in several formats."""

import copy
import html
import io
from dataclasses import dataclass

import docx
import pymupdf

from citewell.engine.documents.builder import Builder, Row

PARTIES = ["The Supplier", "The Customer", "Each party", "The Agent", "The Auditor"]
VERBS = "deliver review return insure store approve disclose repair replace inspect publish archive".split()  # noqa: SIM905
KINDS = "written annual technical confidential spare signed original monthly financial revised".split()  # noqa: SIM905
THINGS = "records invoices goods reports drawings samples licences tools permits manuals plans keys".split()  # noqa: SIM905
TAILS = [
    "within {n} days after the notice",
    "for a fee of EUR {n}",
    "at least {n} months before the term ends",
    "if the losses exceed {n}% of the price",
    "no later than {n} weeks after the inspection",
]


@dataclass
class Clause:
    title: str
    sentences: list
    paragraph_break: int = 0
    """Before which sentence a new paragraph begins."""


def sentence(rng):
    things = f"the {rng.choice(KINDS)} {rng.choice(THINGS)} and the {rng.choice(KINDS)} {rng.choice(THINGS)}"
    tail = rng.choice(TAILS).format(n=rng.randrange(2, 99))
    return f"{rng.choice(PARTIES)} shall {rng.choice(VERBS)} {things} {tail}."


def contract(rng, clauses=30):
    """Its sentences are much alike, which makes them hard to pair. No two clauses have one title."""
    titles = [f"{kind} {thing} to {verb}".title() for kind in KINDS for thing in THINGS for verb in VERBS]
    return [Clause(title, [sentence(rng) for _ in range(rng.randint(2, 4))]) for title in rng.sample(titles, clauses)]


def _reword(clause, rng):
    place = rng.randrange(len(clause.sentences))
    words = clause.sentences[place].split()
    number = next(index for index, word in enumerate(words) if word[0].isdigit())
    match rng.choice(["figure", "negation", "insert", "delete", "replace"]):
        case "figure":
            words[number] = "1" + words[number]
        case "negation":
            words.insert(words.index("shall") + 1, "not")
        case "insert":
            words.insert(rng.randrange(1, len(words)), "promptly")
        case "delete":
            del words[rng.randrange(1, number)]
        case "replace":
            words[rng.randrange(1, number)] = "otherwise"
    clause.sentences[place] = " ".join(words)


def edited(clauses, rng, count=10):
    """The new version, and the kind of change that each title must be listed with. Layout changes too."""
    new, expected = copy.deepcopy(clauses), {}
    fresh = [each for each in contract(rng, count + len(clauses)) if each.title not in {c.title for c in clauses}]
    for clause in rng.sample(new, count):
        match rng.choice(["reword", "reword", "reword", "extend", "shorten", "remove", "add", "move", "split"]):
            case "reword":
                _reword(clause, rng)
                expected[clause.title] = "changed"
            case "extend":
                clause.sentences.insert(rng.randint(0, len(clause.sentences)), sentence(rng))
                expected[clause.title] = "added"
            case "shorten":
                clause.sentences.pop(rng.randrange(len(clause.sentences)))
                expected[clause.title] = "removed"
            case "remove":
                new.remove(clause)
                expected[clause.title] = "removed"
            case "add":
                new.insert(rng.randint(0, len(new)), added := fresh.pop())
                expected[added.title] = "added"
            case "move":
                new.remove(clause)
                new.insert(rng.randint(0, len(new)), clause)
            case "split":
                clause.paragraph_break = 1
    return new, expected


def paragraphs(clauses):
    for index, clause in enumerate(clauses):
        cut = clause.paragraph_break or len(clause.sentences)
        yield f"{index // 9 + 1}.{index % 9 + 1} {clause.title}. {' '.join(clause.sentences[:cut])}"
        yield from filter(None, [" ".join(clause.sentences[cut:])])


def write_word(path, texts):
    word = docx.Document()
    for text in texts:
        word.add_paragraph(text)
    word.save(path)
    return path


def write_flowing_pdf(path, texts, header="Supply agreement", width=450):
    """The text runs over the pages' ends, between a running header and a page number."""
    story = pymupdf.Story("".join(f"<p>{html.escape(text)}</p>" for text in texts), "p {font-size: 11pt}")
    writer, more = pymupdf.DocumentWriter(output := io.BytesIO()), True
    while more:
        device = writer.begin_page(pymupdf.paper_rect("a4"))
        more, _ = story.place(pymupdf.Rect(72, 90, 72 + width, 760))
        story.draw(device)
        writer.end_page()
    writer.close()
    with pymupdf.open("pdf", output.getvalue()) as pdf:
        for page in pdf:
            page.insert_text((72, 45), header, fontsize=8)
            page.insert_text((270, 810), f"Page {page.number + 1} of {pdf.page_count}", fontsize=8)
        pdf.save(path)
    return path


def document_of(parts):
    """Each part is a paragraph, a "# heading" or the rows of a table."""
    builder = Builder()
    for part in parts:
        if isinstance(part, list):
            builder.table([Row(cells) for cells in part])
        elif part.startswith("# "):
            builder.heading(part[2:], 1)
        else:
            builder.paragraph(part)
    return builder.finish()
