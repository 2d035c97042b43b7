"""Knows a sheet of tests by its header. Such a sheet holds the true answers, so no library takes it in."""

import re
import unicodedata
from collections.abc import Iterable

HEADER_DEPTH = 50
_OURS = re.compile(
    r"testid|input(?:question|answer(?:length)?|isfollowupquestion|referencedoc(?:filename|page)|language)"
)


def squashed(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def is_test_header(cells: Iterable[str]) -> bool:
    return len({name for cell in cells if _OURS.fullmatch(name := squashed(cell[:100]))}) >= 2
