"""From bytes in any encoding to UTF-8, in pieces that end where a line ends."""

import codecs
import locale
import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.source import Source

ENCODINGS: tuple[tuple[str, Text], ...] = (
    ("utf-8", Text("Unicode (UTF-8)")),
    ("utf-16", Text("Unicode (UTF-16)")),
    ("utf-16-le", Text("Unicode (UTF-16, little-endian)")),
    ("utf-16-be", Text("Unicode (UTF-16, big-endian)")),
    ("cp1252", Text("Western European (Windows-1252)")),
    ("mac-roman", Text("Western European (Macintosh)")),
    ("cp850", Text("Western European (DOS 850)")),
    ("cp1250", Text("Central European (Windows-1250)")),
    ("cp1254", Text("Turkish (Windows-1254)")),
    ("cp1251", Text("Cyrillic (Windows-1251)")),
    ("cp932", Text("Japanese (Shift JIS)")),
    ("gb18030", Text("Chinese (GB 18030)")),
    ("cp949", Text("Korean (Windows-949)")),
)
# Each further candidate costs accuracy: a header's few accents are soon taken for Cyrillic or Chinese.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WESTERN = ("cp1252", "mac-roman")
# The code pages that a computer may use or a user may choose, and that chardet knows.
_CODE_PAGES = (
    *_WESTERN,
    "cp850",
    "cp874",
    "cp932",
    "cp936",
    "cp949",
    "cp950",
    "gb18030",
    *(f"cp125{at}" for at in range(9)),
)
_DECODED_AT_ONCE = 2**16  # bytes; a text that fits the processor's cache is converted twice as fast

# An undecodable byte goes on as invalid UTF-8, to be refused where its line is known.
_MARK_INVALID = "gabarito.mark-invalid"
codecs.register_error(_MARK_INVALID, lambda error: ("\udcff", error.end))


def settle_encoding(source: Source, chosen: str | None) -> str:
    """Return Python's name of the chosen encoding, or of the detected one if none was chosen."""
    name = chosen or _detect(source)
    try:
        # A trial decoding rejects codecs that are not for text. Four bytes are a whole character even in UTF-32.
        b"\n\n\n\n".decode(name, _MARK_INVALID)
        name = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise Problem(
            Text(
                "{name:q} is not a known encoding. Choose among {known}.",
                name=name,
                known=[known for known, _ in ENCODINGS],
            ),
            "reading",
        ) from None
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def _detect(source: Source) -> str:
    """Return the likeliest among Unicode and a few code pages."""
    import chardet

    usual = [name for name in (*_WESTERN, locale.getencoding()) if name in _CODE_PAGES]
    code_pages = [name for name in source.likely_encodings if name in _CODE_PAGES] or usual
    # chardet takes a file whose first column is BMI, ID3 or MZ for a picture, a song or a program.
    content = source.content[1:] if source.content.startswith((b"BM", b"ID3", b"MZ", b"PAR1")) else source.content
    # With any ordinary limit, however large, chardet's compiled code copies the whole file twice.
    found = chardet.detect(
        content, max_bytes=sys.maxsize, include_encodings=(*_UNICODE, *code_pages), compat_names=False
    )
    return found["encoding"] or "utf-8"


def skip_naming_languages() -> None:
    """Keep chardet from naming each file's language, for which it unpacks all its models even when the text is ASCII.

    The encoding is settled before that step, and stays the same. A caller of the Python API keeps chardet as it is.
    """
    from chardet.pipeline import language

    language._LANG_SCORE_MAX_BYTES = 0


def utf8_pieces(file: str, stream: BinaryIO, encoding: str, size: int) -> Iterator[tuple[bytes, float]]:
    """Yield whole lines in UTF-8, about `size` bytes at a time, with the share of the file read so far."""
    rest = b""
    for part, done in _parts(stream, encoding, size):
        # A final CR may be the first half of CR LF.
        end = part.rfind(b"\n") + 1
        end = max(end, part.rfind(b"\r", end, -1) + 1)
        if end:
            yield _without_padding(b"".join((rest, memoryview(part)[:end]))), done
            rest = b""
        rest += part[end:]
        if len(rest) > limits.LONGEST_LINE:
            raise limits.long_line(file)
    if rest := rest.removesuffix(b"\x1a"):  # how DOS programs end a file
        yield _without_padding(rest + b"\n"), 1.0


def _parts(stream: BinaryIO, encoding: str, size: int) -> Iterator[tuple[bytes, float]]:
    """Yield the stream in UTF-8, cut anywhere, with the share of it read so far."""
    length = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    start = stream.read(4)
    stream.seek(0)
    if encoding == "utf-16" and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16-le"
    if encoding == "utf-32" and not start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32-le"
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_INVALID)
    while part := stream.read(size):
        done = stream.tell() / length
        if encoding != "utf-8":
            starts = range(0, len(part), _DECODED_AT_ONCE)
            texts = (decoder.decode(part[at : at + _DECODED_AT_ONCE], done == 1 and at == starts[-1]) for at in starts)
            part = b"".join(text.encode(errors="surrogatepass") for text in texts)
        yield part, done


def _without_padding(piece: bytes) -> bytes:
    """Remove the zeros of fixed-width exports, and the byte-order marks of files joined end to end."""
    if b"\0" in piece:
        piece = piece.replace(b"\0", b"")
    return piece.replace(codecs.BOM_UTF8, b"") if b"\xef" in piece else piece


def decode(piece: bytes, first_line: int, file: str, encoding: str) -> str:
    """Decode a UTF-8 piece, or refuse it with the line that was not valid in the file's own encoding."""
    try:
        return piece.decode()
    except UnicodeDecodeError as error:
        raise Problem(
            Text(
                "In {file}, line {line:plain} is not valid {encoding} text. "
                "Choose another encoding, or save the file again as UTF-8.",
                file=file,
                line=first_line + count_lines(piece[: error.start]),
                encoding=encoding,
            ),
            "reading",
        ) from None


def count_lines(piece: bytes) -> int:
    """Count the line endings, whether they are LF, CR or CR LF."""
    return piece.count(b"\n") + (piece.count(b"\r") - piece.count(b"\r\n") if b"\r" in piece else 0)
