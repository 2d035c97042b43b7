"""Cleans a page's fragments, drops overprinting, and joins what belongs together."""

import bisect
import re
import unicodedata

from citewell.engine.documents.builder import clean, raised
from citewell.engine.documents.pdf.geometry import LEADER, Fragment, Rule, lines_of
from citewell.engine.documents.pdf.vocabulary import RAISED_MARK

_MARKER = re.compile(
    r"[•◦▪■●○‣⁃►▶➢✓❖□·*>–-]|\[\w{1,3}\]|\((?:\d{1,2}|[A-Za-z]{1,4})\)|(?:\d{1,3}|[A-Za-z]|[ivxIVX]+)[.)]"
)
_TYPED_RULE = re.compile(r"[-=]{3,}(?: [-=]+)*")
_TIGHT_BULLET = re.compile(r"^[•◦▪■●○](?=\w)")
_LOOSE_BRACKET = re.compile(r"(?<=\d) \)")
_SYMBOL = re.compile("[\ue000-\uf8ff\ufffd]")
_ACCENTS = {"¯": "\u0304", "ˇ": "\u030c", "¸": "\u0327", "¨": "\u0308", "´": "\u0301", "˜": "\u0303", "ˆ": "\u0302"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouAEIOUı]|(?<=[ˇ¸˜])[A-Za-z])")


def mend(fragments: list[Fragment]) -> list[Fragment]:
    # Some fonts map their only hyphen to the soft one.
    hyphen = "" if any("-" in fragment.text for fragment in fragments) else "-"
    for order, fragment in enumerate(fragments):
        fragment.order, fragment.text = order, _cleaned(fragment.text, hyphen)
    kept: list[Fragment] = []
    for line in lines_of(_attach_superscripts([fragment for fragment in fragments if fragment.text])):
        line = [fragment for fragment in line if not _is_overprint(fragment, line)] if len(line) > 1 else line
        kept += line[:1]
        if (
            len(line) == 2
            and line[0].text == "o"
            and len(line[1].text) > 3
            and line[1].x0 - line[0].x1 < 4 * line[0].size
        ):
            line[0].text = "•"  # A typewriter's bullet.
        for fragment in line[1:]:
            if re.fullmatch(LEADER, fragment.text):
                kept[-1].leader = True
            elif shared := _overlap(kept[-1], fragment):
                fragment.text = fragment.text[shared:]
                kept[-1].absorb(fragment, "")
            elif (joint := _joint(kept[-1], fragment)) is not None:
                kept[-1].absorb(fragment, joint)
            else:
                kept.append(fragment)
    return kept


def lift_typed_rules(fragments: list[Fragment]) -> tuple[list[Fragment], list[Rule]]:
    """Typewritten text underlines with a line of hyphens."""
    if not any(_TYPED_RULE.fullmatch(fragment.text) for fragment in fragments):
        return fragments, []
    typed = {f for line in lines_of(fragments) if all(_TYPED_RULE.fullmatch(f.text) for f in line) for f in line}
    return [f for f in fragments if f not in typed], [Rule(f.y - 0.3 * f.size, f.x0, f.x1, True) for f in typed]


def _cleaned(text: str, hyphen: str) -> str:
    if not text.isascii():
        text = _SYMBOL.sub("", _SYMBOL.sub("• ", text[0]) + text[1:])
        text = _TIGHT_BULLET.sub(r"\g<0> ", text)
        text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
        text = text[:-1].replace("\xad", hyphen) + text[-1:].replace("\xad", "-")
        text = unicodedata.normalize("NFC", text.replace("\u2010", "-").replace("\u2011", "-"))
    text = clean(text)
    return _LOOSE_BRACKET.sub(")", text) if " )" in text else text


def _is_overprint(fragment: Fragment, line: list[Fragment]) -> bool:
    """Shadows and false bold draw the same text twice, whole or in pieces."""
    slack = 0.3 * fragment.size
    return any(
        other.x0 - slack < fragment.x0
        and fragment.x1 < other.x1 + slack
        and fragment.text in other.text
        and (len(other.text), fragment.order) > (len(fragment.text), other.order)
        for other in line
    )


def _overlap(left: Fragment, right: Fragment) -> int:
    """How many characters two overprinted pieces have in common."""
    if right.x0 > left.x1 - left.size:
        return 0
    return next((size for size in range(len(right.text), 2, -1) if left.text.endswith(right.text[:size])), 0)


def _joint(left: Fragment, right: Fragment) -> str | None:
    """What goes between two neighbours that are one text: "$" and its sum, a bullet and its item, two words."""
    gap = (right.x0 - left.x1) / max(left.size, right.size)
    if (left.text in ("$", "€", "£", "$(") and right.is_figure and not re.search("[$€£%]", right.text)) or (
        right.text in ("%", ")", ")%", "%)") and gap < 2
    ):
        return ""
    if gap < 4 and _MARKER.fullmatch(left.text) and not right.is_figure and not _MARKER.fullmatch(right.text[:1]):
        return " "
    if -0.5 < gap < 0.35 and not left.leader:
        figures = left.is_figure and (right.is_figure or right.text == "$")
        return "" if abs(gap) < 0.12 and not figures else None if figures else " "
    return None


def _attach_superscripts(fragments: list[Fragment]) -> list[Fragment]:
    """Browsers draw a note's mark apart from the text that it stands beside."""
    marks = [fragment for fragment in fragments if len(fragment.text) < 12 and RAISED_MARK.fullmatch(fragment.text)]
    if not marks:
        return fragments
    by_height = sorted(fragments, key=lambda fragment: fragment.y)
    heights = [fragment.y for fragment in by_height]
    attached: set[Fragment] = set()
    for mark in marks:
        below = by_height[bisect.bisect(heights, mark.y + 0.2 * mark.size) : bisect.bisect(heights, mark.y + mark.size)]
        reach = 3 if len(mark.text) <= 3 else 0.8  # A footnote's text may hang well to the right of its mark.
        hosts = [host for host in below if mark.size < 0.9 * host.size and host not in attached]
        if host := next(
            (host for host in hosts if host.x0 < mark.x0 and -0.3 < (mark.x0 - host.x1) / host.size < 0.6), None
        ):
            host.text, host.x1 = host.text + raised(mark.text, host.text), max(host.x1, mark.x1)
        elif host := next((host for host in hosts if -0.3 < (host.x0 - mark.x1) / host.size < reach), None):
            host.text, host.x0 = f"{raised(mark.text, '')} {host.text}", mark.x0
        elif host := next((host for host in hosts if host.x0 < mark.x0 < host.x1), None):
            _insert(mark, host)
        else:
            continue
        attached.add(mark)
    return [fragment for fragment in fragments if fragment not in attached]


def _insert(mark: Fragment, host: Fragment) -> None:
    """Puts the mark at the word end nearest to where it is drawn."""
    guess = len(host.text) * (mark.x0 - host.x0) / (host.x1 - host.x0)
    ends = [found.start() for found in re.finditer(" |$", host.text)]
    at = min(ends, key=lambda end: abs(end - guess))
    host.text = host.text[:at] + raised(mark.text, host.text[:at]) + host.text[at:]
