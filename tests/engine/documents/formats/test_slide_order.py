import pptx
from pptx.util import Cm
from support.documents import read, texts


def order(tmp_path, *rows):
    """Each row is whether it is bold, and its boxes' texts."""
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_shape(1, 0, 0, Cm(25), Cm(19))
    for number, (bold, *cells) in enumerate(rows):
        width = 24 / len(cells)
        for column, text in enumerate(cells):
            box = shapes.add_textbox(Cm(width * column), Cm(2 * number), Cm(width), Cm(1.5))
            run = box.text_frame.paragraphs[0].add_run()
            run.text, run.font.bold = text, bold
    deck.save(tmp_path / "a.pptx")
    return " ".join(texts(read(tmp_path / "a.pptx")))


def test_each_heading_has_its_own_text(tmp_path):
    rows = [(False, "Plans"), (True, "A", "B"), (False, "a1", "b1"), (False, "a2", "b2"), (True, "C", "D")]
    assert order(tmp_path, *rows, (False, "c1", "d1"), (False, "End")) == "Plans A a1 a2 B b1 b2 C c1 D d1 End"


def test_boxes_that_make_a_table_are_read_by_row(tmp_path):
    rows = [(False, "Cod", "3"), (False, "Eel", "9"), (False, "Pike", "4")]
    assert order(tmp_path, *rows[:2]) == "Cod 3 Eel 9"
    assert order(tmp_path, (True, "Fish", "Price"), *rows) == "Fish Price Cod 3 Eel 9 Pike 4"


def test_the_comparison_layout(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[4])
    for shape, text in zip(slide.placeholders, ("Plans", "Harbour", "Slow", "Summit", "Quick"), strict=True):
        shape.text = text
    deck.save(tmp_path / "a.pptx")
    assert texts(read(tmp_path / "a.pptx")) == ["Plans", "Harbour", "Slow", "Summit", "Quick"]
