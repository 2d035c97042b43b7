"""The patterns by which a page's parts are known, from every language's pdf.toml."""

import re

from citewell.engine.text.wording import pattern


def _any(key: str) -> str:
    return pattern(f"pdf.{key}").pattern


def _caseless(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


NOT_A_TITLE = _caseless(rf"{_any('default_titles')}|.*\.\w{{3,4}}|[\W\d]*")

ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
PAGE_PHRASE = re.compile(
    rf"(?<![^\W\d])(?:(?i:{_any('before_page_number')}) ?)?((?:[A-Z]-)?\d{{1,4}}|{ROMAN})(?!\d)\.?"
    rf"(?: ?(?:{_any('of_pages')}|/) ?\d{{1,4}})?(?: {_any('after_page_number')}\.?)?"
)
PAGE_NUMBER = re.compile(rf"[-–—|\s]*{PAGE_PHRASE.pattern}[-–—|\s]*")
NAMED_PAGE = _caseless(rf"\b{_any('before_page_number')} ?\d{{1,4}}(?: {_any('of_pages')} \d{{1,4}})?")
COUNTED = _caseless(rf"(?:{_any('counted')}|#) ?$")
CONTENTS_TITLE = _caseless(_any("contents_titles"))
CONTENTS_ENTRY = _caseless(rf"\d+\.\d|{_any('contents_entries')} \w")

DIVISIONS = [_caseless(_any(rank)) for rank in ("parts", "sections", "notes")]
CAPTION = re.compile(
    rf"(?i:{_any('captions')}) ?(?:\d+(?:[.-]\d+)*[a-z]?|[IVX]+)(?:[.:]? ?$|[.:] | [-–—] | [A-ZĀ-Ž])"
    rf"|\d+(?:\.\d+)*\. ?{_any('captions_after')}(?:[.:]|$| [A-ZĀ-Ž])"
)
TABLE_CAPTION = _caseless(_any("table_captions"))
SIGNAL_WORD = _caseless(_any("signal_words"))
UNFINISHED = re.compile(rf"(?:[,&/(-]|\b{_any('unfinished')})$")
RAISED_MARK = re.compile(rf"(?:[\d,*†‡®™ ]|[(\[]\w{{1,2}}[)\]])+|[A-Za-z]|{_any('ordinal_endings')}|TM|SM")

FIGURE = re.compile(
    r"[(\[]?[-+−–<>~≈≤≥]? ?[$€£¥₹]? ?[(\-−–]?\.?\d(?:[\d,.' ]*[\d.])?\)? ?"
    rf"(?:%|[x×KMB€]|{_any('after_figure')}|EUR)?[)\]]?%?(?: ?(?:\*+|\[\w+\]|\(\w\)))*"
    rf"|[$€£]? ?[-–—−]+ ?%?|(?i:{_any('no_figure')}) ?%?"
)
PERIOD = _caseless(rf"\d{{4}}|{_any('periods')}")
UNIT = _caseless(rf"{_any('units')}|\([$€£].*\)")
