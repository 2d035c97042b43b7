"""Small documents of our own, for tests of search and answering."""

import pymupdf

HARBOUR = (
    "The harbour at Kolka was built in 1884. Its lighthouse is 21 metres tall.",
    "The ferry to the island leaves at noon. A ticket costs 14 euros.",
    "Fishing boats must register with the harbour master. The permit has the code FB-204.",
)
LATVIAN = "Uzņēmums “Ziemeļu dārzi” audzē ābolus un bumbierus. Noliktavā strādā 37 darbinieki. Birojs atrodas Cēsīs."


def write_pdf(path, pages):
    with pymupdf.open() as pdf:
        for text in pages:
            pdf.new_page().insert_textbox(pymupdf.Rect(72, 200, 520, 700), text, fontsize=11)
        pdf.save(path)
    return path


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def sample_folder(folder):
    write_text(folder / "dārzi.txt", LATVIAN)
    write_pdf(folder / "harbour.pdf", HARBOUR)
    return folder
