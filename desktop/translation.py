"""The interface's language, which the workers inherit."""

import os

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from citewell.engine.text.wording import entries
from citewell.resources import language_files
from citewell.resources.messages import LANGUAGE_VARIABLE, set_language, tr


def languages() -> dict[str, str]:
    """English and those that have a messages.po, each under its own name."""
    return {code: entries("language.own_name").get(code, code) for code in ("en", *language_files("messages.po"))}


def language() -> str:
    return os.environ.get(LANGUAGE_VARIABLE, "en")


def document_languages() -> dict[str, str]:
    return {**entries("language.own_name"), "": tr("Another language")}


def install_language(code: str) -> None:
    """Uses the language with this code, or the system's when it is empty."""
    code = code or QLocale.system().name().partition("_")[0]
    code = code if code in languages() else "en"
    set_language(code)
    app = QCoreApplication.instance()
    assert app
    translator = app.findChild(QTranslator) or QTranslator(app)  # For Qt's own dialogs.
    translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(translator)
