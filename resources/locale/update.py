"""Bring the catalogues up to date with the source: `python -m resources.locale.update`."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po

FOLDER = Path(__file__).parent
_ROOT = FOLDER.parents[1]
_WORDINGS = {"Text": 1, "Plural": 2}  # how many leading arguments are messages

MessageId = str | tuple[str, ...]


def source_messages() -> dict[MessageId, list[str]]:
    """Each message, with the files that use it."""
    found: dict[MessageId, list[str]] = {}
    paths = [_ROOT / "main.py", *_ROOT.glob("engine/**/*.py"), *_ROOT.glob("gui/**/*.py")]
    for name in sorted(path.relative_to(_ROOT).as_posix() for path in paths):
        for message in dict.fromkeys(messages_in((_ROOT / name).read_text(encoding="utf-8"), name)):
            found.setdefault(message, []).append(name)
    return found


def messages_in(source: str, name: str) -> Iterator[MessageId]:
    """Read from the syntax tree, since Babel's extractor misses calls inside f-strings on Python 3.11."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if wanted := _WORDINGS.get(getattr(call.func, "id", "")):
            literals = tuple(str(part.value) for part in call.args[:wanted] if isinstance(part, ast.Constant))
            if len(literals) < wanted:
                raise ValueError(f"{name}:{call.lineno}: the message must be a literal, so that it can be translated")
            yield literals if wanted > 1 else literals[0]


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def forms(wording: object) -> tuple[str, ...]:
    """A message's or a translation's one wording, or its singular and its plural."""
    return tuple(map(str, wording)) if isinstance(wording, list | tuple) else (str(wording or ""),)


def update(path: Path, messages: dict[MessageId, list[str]]) -> list[Message]:
    """Rewrite the catalogue with exactly these messages, and return those that lack a translation."""
    catalogue = read_catalogue(path)
    known = {forms(entry.id): entry for entry in catalogue if entry.id}
    for earlier in known.values():
        catalogue.delete(earlier.id)
    for message, files in messages.items():
        old = known.get(forms(message), Message(message))
        entry = catalogue.add(message, old.string, [(file, 0) for file in files], user_comments=old.user_comments)
        entry.flags = old.flags & {"fuzzy"}  # Babel takes "95% interval" for a printf format
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    return [entry for entry in catalogue if entry.id and (entry.fuzzy or not all(forms(entry.string)))]


def main() -> int:
    messages = source_messages()
    lacking = [(path.name, entry) for path in sorted(FOLDER.glob("*.po")) for entry in update(path, messages)]
    for name, entry in lacking:
        print(f"{name}: {entry.locations[0][0]}: {entry.id!r}")
    print(f"{len(messages)} messages, {len(lacking)} untranslated")
    return 1 if lacking else 0


if __name__ == "__main__":
    sys.exit(main())
