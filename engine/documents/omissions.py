"""What a document holds that was not read."""

from collections import defaultdict
from typing import Literal

from citewell.resources.messages import later, tr

Omission = Literal["chart", "picture", "object", "media", "deletion", "hidden", "symbol"]
_NAMES: dict[Omission, str] = {
    "chart": later("charts"),
    "picture": later("pictures"),
    "object": later("embedded objects"),
    "media": later("sound or video clips"),
    "deletion": later("tracked deletions"),
    "hidden": later("stretches of hidden text"),
    "symbol": later("unknown symbols"),
}
_PAGES_NAMED = 5


class Omissions:
    def __init__(self) -> None:
        self._pages: dict[Omission, list[int]] = defaultdict(list)

    def add(self, kind: Omission, page: int) -> None:
        self._pages[kind].append(page)

    def warnings(self) -> list[str]:
        found = []
        for kind, pages in self._pages.items():
            distinct = sorted(set(pages))
            where = ", ".join(map(str, distinct[:_PAGES_NAMED])) + ", …" * (len(distinct) > _PAGES_NAMED)
            found.append(
                tr("Not read: {what} ({count}, on page {pages}).", what=tr(_NAMES[kind]), count=len(pages), pages=where)
            )
        return found
