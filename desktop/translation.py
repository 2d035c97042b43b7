"""The interface's language, which the workers inherit."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from citewell.engine.text.wording import entries
from citewell.resources import language_files
from citewell.resources.messages import set_language


def languages() -> dict[str, str]:
    """English and those that have a messages.po, each under its own name."""
    return {code: entries("language.own_name").get(code, code) for code in ("en", *language_files("messages.po"))}


def install_language(app: QCoreApplication, code: str) -> None:
    """Uses the language with this code, or the system's when it is empty."""
    code = code or QLocale.system().name().partition("_")[0]
    code = code if code in languages() else "en"
    set_language(code)
    translator = app.findChild(QTranslator) or QTranslator(app)  # For Qt's own dialogs.
    translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(translator)
