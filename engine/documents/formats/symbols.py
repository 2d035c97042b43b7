"""Characters of the symbol fonts, which files store under the codes of other letters."""

UNKNOWN = "\ufffd"
_PRIVATE = 0xF000
_SYMBOL = dict(
    zip(
        (*range(0x20, 0x7F), *range(0xA0, 0xE6)),
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        strict=True,
    )
) | {0xF1: "〉", 0xF2: "∫"}
_TICKS = {0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72), "☐"),
        **dict.fromkeys((0x6C, 0x6E, 0x75, 0x76, 0x77, 0x9F, 0xA7, 0xD8), "•"),
        **{0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x4C: "☹", 0x78: "☒", 0xDF: "←", 0xE0: "→", 0xE8: "→", 0xF0: "⇨"},
        **_TICKS,
    },
    "wingdings 2": {0x2A: "☐", 0xA3: "☐", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒"},
    "wingdings 3": {},
    "webdings": {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
_FONT_NOT_KNOWN = {_PRIVATE + code: character for code, character in (_SYMBOL | _TICKS).items()}


def in_font(text: str, font: str = "") -> str:
    """The text as that font draws it."""
    glyphs = _FONTS.get(font.strip("'\"").lower())
    if glyphs is None:
        return text if text.isascii() else text.translate(_FONT_NOT_KNOWN)
    return "".join(
        glyphs.get(ord(each) & 0xFF, UNKNOWN) if ord(each) & ~0xFF in (0, _PRIVATE) and each.strip() else each
        for each in text
    )
