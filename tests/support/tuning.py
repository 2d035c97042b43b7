"""A small library and workbook in which whole passages are found more surely than scraps."""

import xlsxwriter

from citewell.engine.base.settings import Settings

TOWNS = [start + end for start in ("Al", "Bro", "Ces", "Dag") for end in ("sunga", "cene", "vaine", "pils")]
SCRAPS = Settings(chunk_size=70, chunk_overlap=0, keyword_weight=0, reranker="none", reader="none")
SPACE = """
chunk_size = [70, 700]
keyword_weight = { low = 0, high = 1, step = 0.25 }
refusal_threshold = [0.0, 0.3, 1.0]
prompt = ["short", "sentence"]
"""


def make_test_set(folder, towns=TOWNS):
    """Each fact stands two sentences after its town's name, and an index echoes every question."""
    docs = folder / "docs"
    docs.mkdir(parents=True)
    pages = (
        f"Visitors reach {town} by road from either coast. Summers there stay mild, winters rather damp. "
        f"Its stone bridge was built in the year {1800 + number}."
        for number, town in enumerate(towns)
    )
    (docs / "towns.txt").write_text("\f".join(pages))
    (docs / "index.txt").write_text(" ".join(f"Ask when {town} bridge was built at our desk." for town in towns))
    (folder / "space.toml").write_text(SPACE)
    book = folder / "tests.xlsx"
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet("tests")
        header = "test_id input_is_followup_question input_question input_answer "
        header += "input_reference_doc_filename input_reference_doc_page input_language"
        sheet.write_row(0, 0, header.split())
        for number, town in enumerate(towns):
            question = f"In which year was the stone bridge of {town} built?"
            sheet.write_row(
                number + 1, 0, [f"t{number}", False, question, str(1800 + number), "towns.txt", number + 1, "en"]
            )
    return book
