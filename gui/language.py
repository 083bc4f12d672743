"""The language of Gabarito's own text and that of Qt's dialogs are set together here."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from engine.base.vocabulary import switch_wording


def system_language_name() -> str:
    return next(iter(QLocale.system().uiLanguages()), "en")


def set_ui_language(code: str) -> None:
    switch_wording(language=code)
    QLocale.setDefault(QLocale(code))
    translator = _translator()
    QCoreApplication.removeTranslator(translator)
    if translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QCoreApplication.installTranslator(translator)


@cache
def _translator() -> QTranslator:
    return QTranslator(QCoreApplication.instance())
