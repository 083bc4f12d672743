"""A file is asked for without blocking the window, in the folder that was last used for the purpose.

The purpose is "open" or "save". Each function returns at once, and calls `then` with the path if the user picks one. A
`Problem` is an error with a message for the user.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.base.files import protect_inputs
from engine.base.problems import Problem
from engine.base.text import Text
from gui import preferences
from gui.widgets.pending_edit import commit_pending_edit

FileKind = tuple[Text, str]
"""A kind of file has a name, and patterns such as "*.csv *.tsv"."""
TABLES: FileKind = (
    Text("Tables"),
    "*.csv *.tsv *.tab *.txt *.xlsx *.xlsm *.xlsb *.xls *.ods *.arff *.parquet *.pq "
    "*.sav *.zsav *.por *.dta *.sas7bdat *.xpt",
)
CSV: FileKind = (Text("CSV table"), "*.csv")
COMBINATIONS: FileKind = (Text("Gabarito combination"), "*.json")
_ALL_FILES: FileKind = (Text("All files"), "*")


def ask_to_open(parent: QWidget, title: Text, kinds: Sequence[FileKind], then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, [*kinds, _ALL_FILES], "open", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_for_tables(parent: QWidget, title: Text, then: Callable[[list[Path]], object]) -> None:
    """Ask for one table or several."""

    def chosen(names: list[str]) -> None:
        preferences.set_folder("open", Path(names[0]).parent)
        then(list(map(Path, names)))

    dialog = file_dialog(parent, title, preferences.folder("open"))
    dialog.setNameFilters([f"{name} ({patterns})" for name, patterns in (TABLES, _ALL_FILES)])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(chosen)
    dialog.open()


def ask_where(parent: QWidget, name: str, then: Callable[[Path], object]) -> None:
    """Ask for a table whose name is known and whose place is not."""
    dialog = _dialog(parent, Text("Where is {file}?", file=name), [TABLES, _ALL_FILES], "open", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.selectFile(Path(name).name)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: Text,
    kinds: Sequence[FileKind],
    name: str,
    then: Callable[[Path], object],
    read: Sequence[Path | None] = (),
) -> None:
    """Ask for a path to write, with `name` suggested and the suffix of the chosen kind of file as the default.

    `read` has the analysis's input files, which must not be overwritten. Replacing any other file needs a yes. Nothing
    is asked if text that is still being typed in the window is refused.
    """

    def chosen(path: Path) -> None:
        protect_inputs(read, path)
        then(path)

    if not commit_pending_edit(parent):
        return
    dialog = _dialog(parent, title, kinds, "save", chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffixes = {
        shown: pattern.removeprefix("*.") for shown, (_, pattern) in zip(dialog.nameFilters(), kinds, strict=True)
    }
    dialog.setDefaultSuffix(suffixes[dialog.nameFilters()[0]])
    dialog.filterSelected.connect(lambda shown: dialog.setDefaultSuffix(suffixes[shown]))
    dialog.selectFile(name)
    dialog.open()


def show_problem(parent: QWidget, problem: Problem) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "Gabarito", "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(str(problem))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def file_dialog(parent: QWidget, title: Text, folder: Path) -> QFileDialog:
    dialog = QFileDialog(parent, str(title), str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own Portuguese catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, str(Text("Look in:")))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, str(Text("Files of type:")))
    return dialog


def _dialog(
    parent: QWidget, title: Text, kinds: Sequence[FileKind], purpose: str, then: Callable[[Path], object]
) -> QFileDialog:
    """Return a dialog that remembers the chosen folder, calls `then`, and shows any Problem that it raises."""

    def chosen(name: str) -> None:
        preferences.set_folder(purpose, Path(name).parent)
        try:
            then(Path(name))
        except Problem as problem:
            show_problem(parent, problem)

    dialog = file_dialog(parent, title, preferences.folder(purpose))
    dialog.setNameFilters([f"{name} ({patterns})" for name, patterns in kinds])
    dialog.fileSelected.connect(chosen)
    return dialog
