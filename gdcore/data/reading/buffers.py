"""Quick passes over text. Each is short or releases the GIL, since a class shares a server."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK_BYTES = 2**18  # fits the processor's cache
MANY_CELLS = 20_000
_LINE_END = re.compile(rb"\r\n?|\n|\Z")


def blocks(data: bytes, start: int = 0, size: int = BLOCK_BYTES) -> Iterator[slice]:
    """Stretches of whole lines, each of about this size."""
    while start < len(data):
        end = next(_LINE_END.finditer(data, start + size)).end()
        yield slice(start, end)
        start = end


def count(data: bytes, start: int, byte: bytes) -> int:
    """As `data.count`, but several times faster."""
    text = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(text[block] == ord(byte))) for block in blocks(data, start))


def bytes_of(cells: pa.Array) -> NDArray[np.uint8]:
    """The cells' text run together, which Arrow holds in one buffer."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def ends_in_digit(cells: pa.Array) -> NDArray[np.bool_]:
    text = bytes_of(cells)
    if not len(text):
        return np.zeros(len(cells), dtype=bool)
    bounds = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :][: len(cells) + 1]
    last = text.take(bounds[1:] - 1, mode="clip")
    digit: NDArray[np.bool_] = (last >= ord("0")) & (last <= ord("9"))
    return digit & (bounds[1:] > bounds[:-1])


def has_digits(cells: pa.Array) -> bool:
    """Whether the cells may hold a digit. A full-width one is known by its first byte only."""
    text = bytes_of(cells)
    return bool((text - ord("0") < 10).any() or (text == "０".encode()[0]).any())


def keep_only(cells: pa.Array, wanted: NDArray[np.bool_]) -> pa.Array:
    """The cells with nulls for the others. The text is shared, not copied."""
    valid = np.pad(wanted & np.asarray(cells.is_valid()), (cells.offset, 0))
    bits = pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(
        cells.type, len(cells), [bits, *cells.buffers()[1:]], -1, cells.offset
    )


def per_value(cells: pa.Array, slow: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """As `slow(cells)`, but once for each distinct cell if a long column repeats itself."""
    if len(cells) < MANY_CELLS or len(cells[:MANY_CELLS].unique()) > MANY_CELLS / 2:
        return slow(cells)
    encoded = cells.dictionary_encode()
    return slow(encoded.dictionary).take(encoded.indices)


def swap_marks(cells: pa.Array) -> pa.Array:
    """Exchange points and commas. No cell changes length, so only the text is rewritten."""
    text, bit = bytes_of(cells), ord(".") ^ ord(",")  # the two differ in one bit
    swapped = text | bit
    np.equal(swapped, ord("."), out=swapped.view(bool))
    swapped *= bit
    swapped ^= text
    return pa.Array.from_buffers(
        cells.type, len(cells), [*cells.buffers()[:2], pa.py_buffer(swapped)], -1, cells.offset
    )
