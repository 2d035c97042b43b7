"""What Citewell says, in the user's language. `scripts/translations.py` gathers the phrases into messages.po."""

import os
from functools import cache

from citewell.resources import language_files

LANGUAGE_VARIABLE = "CITEWELL_LANGUAGE"
"""In the environment, so that child processes speak the same language."""


def tr(text: str, /, **values: object) -> str:
    """`text` is written out at the call, with a {name} for each value."""
    return tr_in(interface_language(), text, **values)


def tr_in(language: str, text: str, /, **values: object) -> str:
    """For what is said in the language of a question, whatever the interface's."""
    translated = _catalogue(language).get(text, text)
    return translated.format(**values) if values else translated


def later(text: str, /) -> str:
    """Marks a phrase in a constant, which is given to `tr` where it is shown."""
    return text


def interface_language() -> str:
    return os.environ.get(LANGUAGE_VARIABLE, "en")


def set_language(code: str) -> None:
    os.environ[LANGUAGE_VARIABLE] = code


@cache
def _catalogue(language: str) -> dict[str, str]:
    if (path := language_files("messages.po").get(language)) is None:
        return {}
    import polib

    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(path)).translated_entries()}
