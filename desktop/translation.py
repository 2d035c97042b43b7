"""The interface's language. `scripts/translations.py` gathers every `tr("...")` into the Qt translation file."""

from typing import Any

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from citewell.resources import resource_path

CONTEXT = "Citewell"
LANGUAGES = {"en": "English", "lv": "Latviešu"}


def tr(text: str, /, **values: Any) -> str:
    translated = QCoreApplication.translate(CONTEXT, text)
    return translated.format(**values) if values else translated


def install_language(app: QCoreApplication, code: str) -> list[QTranslator]:
    """Uses the language with this code, or the system's when it is empty."""
    code = code or QLocale.system().name()[:2]
    folders = {
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
        "citewell": str(resource_path("translations")),
    }
    installed = []
    for name, folder in folders.items() if code in LANGUAGES else ():
        translator = QTranslator(app)
        if translator.load(f"{name}_{code}", folder) and app.installTranslator(translator):
            installed.append(translator)
    return installed
