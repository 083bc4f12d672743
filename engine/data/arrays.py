"""Conversions between Arrow and NumPy that copy nothing.

pyarrow's own conversions import pandas, which takes longer than parsing a million rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """Return a read-only NumPy view of Arrow numbers, or a copy of Arrow booleans. Neither may have nulls."""
    if pa.types.is_boolean(array.type):
        assert not array.null_count
        # Arrow packs eight to a byte, lowest bit first, and a slice starts at its offset among them.
        first_byte, first_bit = divmod(array.offset, 8)
        packed = np.frombuffer(array.buffers()[1] or b"", np.uint8)[first_byte:]
        return np.unpackbits(packed, count=first_bit + len(array), bitorder="little")[first_bit:].view(np.bool_)
    return np.from_dlpack(array)


def from_numpy(numbers: NDArray[Any]) -> pa.Array:
    """Return an Arrow array that shares the memory of these numbers."""
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def from_texts(texts: Sequence[str]) -> pa.Array:
    """Return Python strings as an Arrow array."""
    encoded = list(map(str.encode, texts))
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return from_bytes(offsets, b"".join(encoded))


def from_bytes(offsets: NDArray[np.int32], content: bytes) -> pa.Array:
    """Return the Arrow strings that lie between these offsets of UTF-8 `content`."""
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content))


def to_bytes(texts: pa.Array) -> tuple[NDArray[np.int32], bytes]:
    """Return the offset of each string and of the end, and all the strings joined in UTF-8."""
    _, starts, content = texts.buffers()
    if not len(texts) or content is None:
        return np.zeros(len(texts) + 1, np.int32), b""
    offsets = np.frombuffer(starts, np.int32, len(texts) + 1, 4 * texts.offset)
    return offsets - offsets[0], content[int(offsets[0]) : int(offsets[-1])].to_pybytes()


def pick(array: pa.Array, chosen: NDArray[np.bool_]) -> pa.Array:
    """Return the items where `chosen` is true."""
    return array if chosen.all() else array.take(from_numpy(np.flatnonzero(chosen)))


def text_scalar(text: str) -> pa.Scalar:
    return from_texts([text])[0]


def nan_as_null(numbers: pa.Array) -> pa.Array:
    """Return the numbers with each NaN replaced by a null."""
    return pc.if_else(pc.is_nan(numbers), pa.nulls(1, numbers.type)[0], numbers)


def as_batch(columns: Sequence[Any]) -> pa.Table:
    """Return a table of Arrow columns, NumPy numbers or lists of strings, each named by its position."""

    def converted(cells: Any) -> Any:
        if isinstance(cells, np.ndarray):
            return nan_as_null(from_numpy(cells)) if cells.dtype.kind == "f" else from_numpy(cells)
        return from_texts(cells) if isinstance(cells, list) else cells

    return pa.table(list(map(converted, columns)), names=[str(place) for place in range(len(columns))])
