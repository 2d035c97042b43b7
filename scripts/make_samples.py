"""Writes the demo's documents and workbook. The company and everything said of it are made up.

Run as: python scripts/make_samples.py
"""

import io
from pathlib import Path

import docx
import pymupdf

from citewell.engine.validation.authoring import create_workbook
from citewell.engine.validation.types import TestCase

FOLDER = Path(__file__).parent.parent / "resources" / "samples" / "demo"
HANDBOOK, REVIEW = "staff_handbook.pdf", "annual_review_2024.pdf"
RULES, CATALOGUE = "darba_kartiba.docx", "teju_katalogs.pdf"
STYLE = """
* {font-family: sans-serif; font-size: 11pt; line-height: 1.4}
h1 {font-size: 22pt; color: #1e6f68} h2 {font-size: 14pt; color: #1f3a5f}
table {border-collapse: collapse} th, td {border: 0.5pt solid #55657a; padding: 4pt 10pt; text-align: left}
"""

PDFS = {
    HANDBOOK: (
        """<h1>Dzintarlapa Tea: staff handbook</h1>
        <p>Dzintarlapa Tea is a fictional company. This handbook is a sample for trying Citewell.</p>
        <h2>Who we are</h2>
        <p>The company was founded in 2009 to dry and blend meadow herbs. Its head office is in Cēsis, above the old
        drying house. The packing plant is in Valmiera, and a small shop opens in Riga each winter.</p>
        <h2>Working hours</h2>
        <p>Office staff work 38 hours a week and choose when to start, but everyone is at work from 10:00 to 15:00.
        Office staff may work from home on two days a week. The packing plant runs in two shifts.</p>
        <h2>Your first months</h2>
        <p>Probation lasts three months. Every newcomer spends the first week in the drying house, whatever the job,
        and takes a food hygiene course before handling any tea.</p>""",
        """<h2>Paid leave</h2>
        <p>Employees get 26 days of paid leave each year. Up to 5 days of unused leave can be carried over to the next
        year. Leave is requested through the staff portal at least two weeks ahead.</p>
        <h2>Travel and expenses</h2>
        <p>We travel by train or coach where the journey takes under six hours. Expense claims must be handed in within
        30 days of the trip. The company does not pay for parking fines.</p>
        <table><tr><th>Destination</th><th>Daily allowance</th><th>Hotel limit</th></tr>
        <tr><td>Latvia</td><td>18 euros</td><td>85 euros</td></tr>
        <tr><td>Estonia and Lithuania</td><td>40 euros</td><td>110 euros</td></tr>
        <tr><td>Other countries</td><td>60 euros</td><td>150 euros</td></tr></table>
        <h2>Learning</h2>
        <p>Each employee has a training budget of 650 euros a year, for courses, books or trade fairs.</p>""",
        """<h2>Safety</h2>
        <p>Hair nets and closed shoes must be worn in the packing plant. Fire drills are held in April and October.
        When the alarm sounds, staff gather at the apple orchard behind the warehouse.</p>
        <h2>Computers and data</h2>
        <p>Passwords must have at least 14 characters. Recipes may not be copied to personal devices. A lost laptop
        must be reported to the service desk on the same day.</p>
        <h2>Questions</h2>
        <p>Questions about this handbook go to the personnel team, at the head office in Cēsis.</p>""",
    ),
    REVIEW: (
        """<h1>Dzintarlapa Tea: annual review 2024</h1>
        <p>Dzintarlapa Tea is a fictional company. This review is a sample for trying Citewell.</p>
        <h2>The year in figures</h2>
        <p>Revenue rose to 4.8 million euros in 2024, from 4.1 million euros in 2023. Exports made up 37% of sales.
        The largest export market was Finland, followed by Germany. At the end of the year the company employed 64
        people. No dividend was paid, because the profit was spent on a new dryer.</p>
        <table><tr><th>Product line</th><th>Tonnes sold in 2023</th><th>Tonnes sold in 2024</th></tr>
        <tr><td>Herbal teas</td><td>112</td><td>131</td></tr>
        <tr><td>Berry teas</td><td>48</td><td>52</td></tr>
        <tr><td>Gift boxes</td><td>9</td><td>14</td></tr></table>""",
        """<h2>The new dryer</h2>
        <p>The new dryer started work on 12 August 2024. It is heated by a heat pump and cost 390,000 euros. It uses
        about a third less energy than the oil-fired dryer that it replaced.</p>
        <h2>Environment</h2>
        <p>The company's direct greenhouse gas emissions fell to 212 tonnes of carbon dioxide. The board has set a
        target of halving them by 2030, against 2022. The emissions figures have not been checked by an outside
        auditor. All tea bags have been free of plastic since March 2024.</p>
        <h2>Risks</h2>
        <p>The main risk is drought, which cut the chamomile harvest by a fifth. To spread that risk, the company now
        buys herbs from 23 farms in three regions.</p>""",
    ),
    CATALOGUE: (
        """<h1>Dzintarlapa: tēju katalogs</h1>
        <p>Dzintarlapa ir izdomāts uzņēmums. Šis katalogs ir paraugs programmas Citewell izmēģināšanai.</p>
        <h2>Vakara miers</h2>
        <p>Tēju “Vakara miers” gatavo no kumelītēm, melisas un liepziediem. Tai jāļauj ievilkties 7 minūtes.
        Viena paciņa maksā 4,20 eiro.</p>
        <h2>Rīta rasa</h2>
        <p>Tējas “Rīta rasa” pamatā ir piparmētras un upeņu lapas. Vasarā to var dzert arī aukstu.
        Viena paciņa maksā 3,80 eiro.</p>
        <h2>Glabāšana un piegāde</h2>
        <p>Tēja jāglabā sausā un tumšā vietā. Tējas derīguma termiņš ir 18 mēneši. Piegāde Latvijā ir bez maksas,
        ja pasūtījuma summa pārsniedz 35 eiro.</p>""",
    ),
}
RULES_PAGES = (
    {
        "Darba laiks": "Pirmā maiņa fasēšanas cehā sākas pulksten 6.30, bet otrā maiņa sākas pulksten 14.30. "
        "Pusdienu pārtraukums ilgst 45 minūtes. Maiņu grafiku izziņo mēnesi iepriekš.",
        "Darba samaksa": "Algu izmaksā katra mēneša 10. datumā. Par darbu svētku dienās maksā dubultā.",
    },
    {
        "Darba apģērbs": "Darba apģērbu izsniedz noliktavā, un to mazgā uzņēmums. Cehā nedrīkst valkāt rotaslietas.",
        "Veselība": "Obligātā veselības pārbaude notiek reizi gadā. Veselības apdrošināšanu darbinieks saņem pēc "
        "pārbaudes laika beigām. Briļļu iegādei uzņēmums piešķir 120 eiro reizi divos gados.",
    },
)
# Question, answers, file, page, language, and whether it follows the row above.
TESTS = (
    ("How many days of paid leave do employees get each year?", "26 days", HANDBOOK, 2, "en", False),
    ("How many of them can be carried over?", "5 days | five", HANDBOOK, 2, "en", True),
    ("Where do staff gather when the fire alarm sounds?", "at the apple orchard", HANDBOOK, 3, "en", False),
    ("What is the hotel limit in Estonia?", "110 euros", HANDBOOK, 2, "en", False),
    ("Does the company pay for parking fines?", "No", HANDBOOK, 2, "en", False),
    ("What was the revenue in 2024?", "4.8 million euros", REVIEW, 1, "en", False),
    ("Which country was the largest export market?", "Finland", REVIEW, 1, "en", False),
    ("When did the new dryer start work?", "12 August 2024", REVIEW, 2, "en", False),
    ("How much did it cost?", "390,000 euros", REVIEW, 2, "en", True),
    ("What colour are the company's vans?", "", "", 0, "en", False),
    ("How far is the Moon from the Earth?", "", "", 0, "en", False),
    ("Cik ilgs ir pusdienu pārtraukums?", "45 minūtes", RULES, 1, "lv", False),
    ("Kur izsniedz darba apģērbu?", "noliktavā", RULES, 2, "lv", False),
    ("No kā gatavo tēju “Vakara miers”?", "no kumelītēm, melisas un liepziediem", CATALOGUE, 1, "lv", False),
    ("Kāds ir tējas derīguma termiņš?", "18 mēneši", CATALOGUE, 1, "lv", False),
    ("Cik maksā kafija uzņēmuma ēdnīcā?", "Nevaru atbildēt", "", 0, "lv", False),
)


def write_pdf(path: Path, pages: tuple[str, ...]) -> None:
    content, paper = io.BytesIO(), pymupdf.paper_rect("a4")
    writer = pymupdf.DocumentWriter(content)
    for html in pages:
        story = pymupdf.Story(html, user_css=STYLE)
        story.place(pymupdf.Rect(64, 64, paper.width - 64, paper.height - 64))
        story.draw(writer.begin_page(paper))
        writer.end_page()
    writer.close()
    with pymupdf.open("pdf", content) as document:
        document.subset_fonts()
        document.save(path, garbage=4, deflate=True, no_new_id=True)


def write_rules(path: Path) -> None:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading("Dzintarlapa: darba kārtības noteikumi", 0)
    document.add_paragraph(
        "Dzintarlapa ir izdomāts uzņēmums. Šie noteikumi ir paraugs programmas Citewell izmēģināšanai."
    )
    for number, sections in enumerate(RULES_PAGES):
        if number:
            document.add_page_break()
        for heading, text in sections.items():
            document.add_heading(heading, 1)
            document.add_paragraph(text)
    document.save(str(path))


def write_tests(path: Path) -> None:
    cases = [
        TestCase("", question, (answer,) * bool(answer), (file,) * bool(file), (page,) * bool(page), language, follows)
        for question, answer, file, page, language, follows in TESTS
    ]
    path.unlink(missing_ok=True)
    create_workbook(path, cases)


if __name__ == "__main__":
    (FOLDER / "docs").mkdir(parents=True, exist_ok=True)
    for name, pages in PDFS.items():
        write_pdf(FOLDER / "docs" / name, pages)
    write_rules(FOLDER / "docs" / RULES)
    write_tests(FOLDER / "tests.xlsx")
