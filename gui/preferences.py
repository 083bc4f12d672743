"""What the window remembers between runs is kept in the user's own settings folder."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from engine.base.files import make_private, make_private_folder
from engine.base.vocabulary import Field

if TYPE_CHECKING:
    from engine.settings import Settings

_MOST_RECENT = 6


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Gabarito", "Gabarito")


def own_folder() -> Path:
    """Return the folder where Gabarito writes for itself. It is closed to others, since it holds unsaved work."""
    folder = Path(_store().fileName()).parent
    with suppress(OSError):  # on a locked-down machine nothing is remembered
        make_private_folder(folder)
    return folder


def text(key: str) -> str:
    return str(_store().value(key, ""))


def set_text(key: str, value: str) -> None:
    store = _store()
    own_folder()
    store.setValue(key, value)
    store.sync()
    make_private(Path(store.fileName()))


def with_field(settings: Settings) -> Settings:
    """Return the settings with the field that was last chosen, unless they name their own.

    A field is a line of work, such as "laboratory" or "credit", which decides the names of the metrics.
    """
    return settings if settings.field else settings.but(field=last_field())


def last_field() -> Field:
    """Return the field of use, such as credit, that was last chosen."""
    remembered = text("field")
    return cast(Field, remembered) if remembered in get_args(Field) else "general"


def geometry() -> QByteArray:
    return QByteArray.fromHex(text("geometry").encode())


def set_geometry(saved: QByteArray) -> None:
    set_text("geometry", bytes(saved.data()).hex())


def folder(purpose: str) -> Path:
    """Return the folder last used for a purpose ("open", "save" or "export"), or else the last one opened from."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    candidates = (text(f"folders/{purpose}"), text("folders/open"), documents)
    return next((Path(name) for name in candidates if name and _can_be_listed(name)), Path.home())


def _can_be_listed(folder: str) -> bool:
    try:
        with os.scandir(folder):
            return True
    except (OSError, ValueError):
        return False


def set_folder(purpose: str, path: Path) -> None:
    set_text(f"folders/{purpose}", str(path))


def recent_files() -> list[Path]:
    return [Path(line) for line in text("recent").split("\n") if line]


def add_recent_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    set_text("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
