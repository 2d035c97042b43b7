"""Office and MathML equations on one line, so that a half does not become 12."""

import re

from citewell.engine.documents.formats.package import Element, attribute, child, tag

_FORMS = {
    **dict.fromkeys(("f", "mfrac"), "{0}/{1}"),
    **dict.fromkeys(("sSup", "msup", "limUpp"), "{0}^{1}"),
    **dict.fromkeys(("sSub", "msub", "munder", "limLow"), "{0}_{1}"),
    **dict.fromkeys(("sSubSup", "msubsup", "munderover"), "{0}_{1}^{2}"),
    "sPre": "_{0}^{1}{2}",
    "mroot": "{0}^(1/{1})",
}
_BETWEEN = {"func": " ", "eqArr": "; ", "m": "; ", "mtable": "; ", "mr": ", ", "mtr": ", "}
_UNSEEN = ("annotation", "annotation-xml", "del")


def equation(element: Element) -> str:
    name = tag(element)
    parts = [equation(part) for part in element if tag(part) not in _UNSEEN and not tag(part).endswith("Pr")]
    if name in _FORMS:
        text = _FORMS[name].format(*map(_grouped, parts), "", "", "")
        return f"({text})" if "/" in _FORMS[name] else text
    if name == "rad" and len(parts) == 2:
        return f"{_grouped(parts[1])}^(1/{parts[0]})" if parts[0] else f"√{_grouped(parts[1])}"
    if name == "msqrt":
        return f"√{_grouped(''.join(parts))}"
    if name == "nary" and len(parts) == 3:
        limits = "".join(mark + _grouped(part) for mark, part in zip("_^", parts, strict=False) if part)
        return f"{attribute(child(element, 'naryPr', 'chr'), 'val', '∫')}{limits} {parts[2]}"
    if name in ("d", "mfenced"):
        opening = attribute(child(element, "dPr", "begChr"), "val", element.get("open", "("))
        closing = attribute(child(element, "dPr", "endChr"), "val", element.get("close", ")"))
        return opening + ", ".join(parts) + closing
    return _BETWEEN.get(name, "").join(parts) if len(element) else (element.text or "").strip("\n")


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.,]*|.|\([^()]*\)", text) else f"({text})"
