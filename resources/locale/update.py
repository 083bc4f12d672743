"""Bring the catalogues up to date with the source: `python -m resources.locale.update`.

The source's messages are the English literals in `Text(...)` and `Plural(...)` calls. There are two kinds of gettext
catalogue. A language's translates every message. A field's, such as the laboratory's, rewords only the messages with a
term that the field says differently, such as "sensitivity" for "recall". A `Wording` is a language and a field's
vocabulary, and `FALLBACKS` names the vocabulary that each one inherits its other messages from.

The script prints the entries that still need a translation, and exits with 1 if there are any.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po

from engine.base.language import FALLBACKS, LANGUAGES, SOURCE_WORDING, catalogue_path
from engine.base.vocabulary import Wording

FOLDER = Path(__file__).parent
_ROOT = FOLDER.parents[1]
_MESSAGE_ARGUMENTS = {"Text": 1, "Plural": 2}  # how many leading arguments are messages

# The terms that each field has its own word for. They only find the messages to list, and never change one.
GENERAL_TERMS = {
    Wording("en", "laboratory"): "precision|recall",
    Wording("en", "agreement"): "sensitivity|specificity|accuracy|error rate|true class|the reference(?! period)",
    Wording("en", "credit"): "flag(s|ged|ging)?|markers?|(left|leaves) alone",
    Wording("en", "campaign"): "flag(s|ged|ging)?|markers?",
    Wording("pt_BR", "campaign"): r"escores?|sinaliz\w+|marcador(es)?",
    Wording("pt_BR", "laboratory"): "precisão|revocação",
    Wording("pt_BR", "agreement"): "sensibilidade|especificidade|acurácia|taxa de erro|classe real|d?a referência",
    Wording("pt_BR", "credit"): r"escores?|sinaliz\w+|casos? não detectados?|alarmes? falsos?|marcador(es)?",
}

MessageId = str | tuple[str, ...]


def source_messages() -> dict[MessageId, list[str]]:
    """Return each message, with the files that use it."""
    files_by_message: dict[MessageId, list[str]] = {}
    paths = [_ROOT / "main.py", *_ROOT.glob("engine/**/*.py"), *_ROOT.glob("gui/**/*.py")]
    for name in sorted(path.relative_to(_ROOT).as_posix() for path in paths):
        for message in dict.fromkeys(messages_in((_ROOT / name).read_text(encoding="utf-8"), name)):
            files_by_message.setdefault(message, []).append(name)
    return files_by_message


def messages_in(source: str, name: str) -> Iterator[MessageId]:
    """Yield the messages of a syntax tree, since Babel's extractor misses calls inside f-strings on Python 3.11."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if message_count := _MESSAGE_ARGUMENTS.get(getattr(call.func, "id", "")):
            literals = tuple(str(part.value) for part in call.args[:message_count] if isinstance(part, ast.Constant))
            if len(literals) < message_count:
                raise ValueError(f"{name}:{call.lineno}: the message must be a literal, so that it can be translated")
            yield literals if message_count > 1 else literals[0]


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def forms(wording: object) -> tuple[str, ...]:
    """Return a message's or a translation's one wording, or its singular and its plural."""
    return tuple(map(str, wording)) if isinstance(wording, list | tuple) else (str(wording or ""),)


def is_unfinished(entry: Message) -> bool:
    """Tell whether an entry lacks its text, or is marked to be read again."""
    return entry.fuzzy or not all(forms(entry.string))


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def update(path: Path, messages: dict[MessageId, list[str]]) -> list[Message]:
    """Rewrite a language's catalogue with exactly these messages, and return those that lack a translation."""
    catalogue = read_catalogue(path)
    known = _take_entries(catalogue)
    for message, files in messages.items():
        old = known.get(forms(message), Message(message))
        entry = catalogue.add(message, old.string, [(file, 0) for file in files], user_comments=old.user_comments)
        entry.flags = old.flags & {"fuzzy"}  # Babel takes "95% interval" for a printf format
    write_catalogue(path, catalogue)
    return [entry for entry in catalogue if entry.id and is_unfinished(entry)]


def wordings(wording: Wording, messages: Iterable[MessageId]) -> dict[MessageId, tuple[str, ...]]:
    """Return each message as the catalogues on disk give it in this language and vocabulary.

    A finished entry in the wording's own catalogue wins. Otherwise the text comes from the vocabulary that it falls
    back on, and in the end from the source.
    """
    if fallback := FALLBACKS.get(wording.vocabulary):
        fallback_texts = wordings(Wording(wording.language, fallback), messages)
    else:
        fallback_texts = {message: forms(message) for message in messages}
    if wording == SOURCE_WORDING:
        return fallback_texts
    entries = read_catalogue(catalogue_path(wording))
    own_texts = {forms(entry.id): forms(entry.string) for entry in entries if not is_unfinished(entry)}
    return {message: own_texts.get(forms(message), inherited) for message, inherited in fallback_texts.items()}


def has_general_term(text: str, wording: Wording) -> bool:
    """Tell whether a text has a term that the field replaces, outside its placeholders and options' names."""
    words = re.sub(r"\{.*?\}", "", text)
    return bool(re.search(rf"(?<![\w-])({GENERAL_TERMS[wording]})(?![\w-])", words, re.IGNORECASE))


def update_field(path: Path, wording: Wording, inherited: dict[MessageId, tuple[str, ...]]) -> list[Message]:
    """Rewrite a field's catalogue, and return the entries that lack the field's version.

    `inherited` has what each message would say without this catalogue. A message gets an entry if that text has one of
    the field's `GENERAL_TERMS`, and keeps an entry that it already has. The entry's comment records the inherited text,
    so that the entry is marked fuzzy, to be read again, when that text changes.
    """
    catalogue = read_catalogue(path)
    known = _take_entries(catalogue)
    for message in sorted(inherited, key=forms):
        general = " | ".join(inherited[message])
        old = known.get(forms(message))
        if old is None and not has_general_term(general, wording):
            continue
        old = old or Message(message, auto_comments=[general])
        entry = catalogue.add(message, old.string, auto_comments=[general], user_comments=old.user_comments)
        is_outdated = _unwrapped(old.auto_comments) != _unwrapped([general])
        entry.flags = {"fuzzy"} if old.fuzzy or is_outdated else set()
    write_catalogue(path, catalogue)
    return [entry for entry in catalogue if entry.id and is_unfinished(entry)]


def _take_entries(catalogue: Catalog) -> dict[tuple[str, ...], Message]:
    """Empty a catalogue, and return the entries that it had."""
    entries = {forms(entry.id): entry for entry in catalogue if entry.id}
    for entry in entries.values():
        catalogue.delete(entry.id)
    return entries


def _unwrapped(lines: Iterable[str]) -> str:
    """Drop all white space, since Babel wraps a long comment."""
    return "".join("".join(lines).split())


def main() -> int:
    messages = source_messages()
    lacking: dict[Path, list[Message]] = {}
    for language in LANGUAGES.keys() - {SOURCE_WORDING.language}:
        path = catalogue_path(Wording(language))
        lacking[path] = update(path, messages)
    for wording in GENERAL_TERMS:
        path = catalogue_path(wording)
        fallback = Wording(wording.language, FALLBACKS[wording.vocabulary])
        lacking[path] = update_field(path, wording, wordings(fallback, messages))
    for path, entries in lacking.items():
        for entry in entries:
            print(f"{path.name}: {entry.id!r}")
    unfinished = sum(map(len, lacking.values()))
    print(f"{len(messages)} messages, {unfinished} to translate")
    return 1 if unfinished else 0


if __name__ == "__main__":
    sys.exit(main())
