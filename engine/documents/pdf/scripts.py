"""Names the ways of writing that are not read rightly from a PDF."""

import re
from typing import Any

from citewell.resources.messages import later

_LEAST_LETTERS = 10
_RIGHT_TO_LEFT = {
    re.compile("[\u0620-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]"): later(
        "Page {page} has Arabic script, which runs from right to left. Its words may be read in the wrong order."
    ),
    re.compile("[\u05d0-\u05ea]"): later(
        "Page {page} has Hebrew script, which runs from right to left. Its words may be read in the wrong order."
    ),
}
_VERTICAL = later(
    "Page {page} has vertical Chinese, Japanese or Korean text. Its lines may be read in the wrong order."
)
NOT_LATIN = later(
    "Page {page} is a scan that OCR may have misread. It knows English and Latvian, and no script such as "
    "Cyrillic or Greek."
)


def script_problem(blocks: list[dict[str, Any]], text: str) -> str:
    """A phrase for `tr`, with {page} in it, or nothing."""
    if text.isascii():
        return ""
    for letters, problem in _RIGHT_TO_LEFT.items():
        if len(letters.findall(text)) >= _LEAST_LETTERS:
            return problem
    return _VERTICAL if any(line["wmode"] for block in blocks for line in block.get("lines", ())) else ""
