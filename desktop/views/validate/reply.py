"""A chatbot's reply, whole and rendered, with what was found of each claim written after it."""

import html
import re

from markdown_it import MarkdownIt
from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from citewell.desktop.theme import colour, colours
from citewell.desktop.widgets.basics import plain_tip
from citewell.engine.judging.marks import Mark, Status
from citewell.engine.judging.reply import without_thoughts
from citewell.engine.validation.types import RowResult
from citewell.resources.messages import later, tr

_LOOKS: dict[Status, tuple[str, str]] = {
    "matched": (later("matched"), "good"),
    "borne out": (later("borne out"), "accent"),
    "unchecked": (later("not checked"), "warn"),
    "unsupported": (later("unsupported"), "warn"),
    "contradicted": (later("contradicted"), "bad"),
}
_MOST_BETWEEN_WORDS = 60
"""Characters: punctuation, or a citation that the claim's text leaves out."""


class ReplyView(QTextBrowser):
    """The reply is another program's text, so its HTML stays text, and it can neither load a picture nor link out."""

    claim_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._claims: list[Mark] = []
        self._markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
        self._markdown.disable(["image", "link", "autolink", "reference", "code"])
        self.setAccessibleName(tr("Given answer"))
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.document().setIndentWidth(20)
        self.anchorClicked.connect(self._pick)

    def show_reply(self, result: RowResult | None) -> None:
        whole, self._claims = (result.answer, result.claims) if result else ("", [])
        said = without_thoughts(whole)
        # In "25. datumā" the number opens no list.
        self.setHtml(self._markdown.render(re.sub(r"\A(?!1\. )(\d+)\. ", r"\1\\. ", said)).strip())
        start = 0
        for number, claim in enumerate(self._claims):
            start = self._mark(number, claim, start)
        if said != whole.strip():
            thoughts = html.escape(whole.replace(said, "") if said else whole)
            self.append(
                f'<p style="color: {colours().muted}"><i>{tr("Its thoughts, which are not judged:")}</i> {thoughts}</p>'
            )
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _mark(self, number: int, claim: Mark, start: int) -> int:
        """Gives the place from which to look for the next claim. One that cannot be found is listed at the end."""
        words = map(re.escape, re.findall(r"\w+", claim.text))
        between = rf"(?:\W|\[[^\]]*\]){{1,{_MOST_BETWEEN_WORDS}}}"
        if not (found := re.compile(between.join(words) + r"[^\w\s]*").search(self.toPlainText(), start)):
            self.append(f"<p>{html.escape(claim.text)}</p>")
        text = self.toPlainText()
        first, last = found.span() if found else (len(text) - len(claim.text), len(text))
        label, tone = _LOOKS[claim.status]
        cursor, marked = QTextCursor(self.document()), QTextCharFormat()
        # Qt counts in UTF-16, where an emoji takes two places.
        for place, mode in ((first, cursor.MoveMode.MoveAnchor), (last, cursor.MoveMode.KeepAnchor)):
            cursor.setPosition(len(text[:place].encode("utf-16-le")) // 2, mode)
        marked.setBackground(colour(f"{tone}_soft"))
        cursor.mergeCharFormat(marked)
        cursor.clearSelection()
        cursor.insertText(
            tag := f" [{tr(label)}]".replace(" ", "\N{NO-BREAK SPACE}"), self._tag_format(number, claim, tone)
        )
        return last + len(tag) if found else start

    def _tag_format(self, number: int, claim: Mark, tone: str) -> QTextCharFormat:
        look = QTextCharFormat()
        look.setForeground(colour(tone))
        look.setFontWeight(QFont.Weight.DemiBold)
        look.setFontPointSize(0.85 * self.font().pointSizeF())
        if claim.quote:
            look.setToolTip(plain_tip(claim.quote))
        if claim.file:
            look.setAnchor(True)
            look.setAnchorHref(f"claim:{number}")
            look.setFontUnderline(True)
        return look

    def _pick(self, link: QUrl) -> None:
        self.claim_picked.emit(self._claims[int(link.path())])
