"""The text of a shape, as PowerPoint, Excel and SmartArt store it."""

from citewell.engine.documents.builder import raised
from citewell.engine.documents.formats.equations import equation
from citewell.engine.documents.formats.items import PAGE_NUMBER
from citewell.engine.documents.formats.package import Element, attribute, child, tag, whole_number
from citewell.engine.documents.formats.symbols import in_font
from citewell.engine.text.struck import struck


def paragraphs_of(shape: Element, in_margin: bool = False) -> list[str]:
    return [_line(paragraph, in_margin) for paragraph in shape.iter("{*}p")]


def _line(paragraph: Element, in_margin: bool) -> str:
    line = ""
    for run in paragraph:
        look, text = child(run, "rPr"), run.findtext("{*}t") or ""
        if tag(run) == "br":
            text = " "
        elif in_margin and run.get("type") == "slidenum":
            text = PAGE_NUMBER
        elif (formula := run.find(".//{*}oMath")) is not None:
            text = equation(formula)
        # The symbol font draws only the private codes of a run.
        own, symbols = (attribute(child(look, name), "typeface") for name in ("latin", "sym"))
        text = "".join(in_font(each, symbols if "\uf000" <= each <= "\uf0ff" and symbols else own) for each in text)
        text = raised(text, line) if whole_number(attribute(look, "baseline"), 0) else text
        line += struck(text) if attribute(look, "strike", "noStrike") != "noStrike" else text
    return line
