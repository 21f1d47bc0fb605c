"""Reads a Matrix Market file for ./lab11: `read_matrix_market.py <file >arrays`.

The output is a line "height width nonzeros kind", and then rowStarts, columns and values, as int32,
int32 and float32. SciPy does the reading. What is checked here is what it would take in silence,
though the matrix would not be the one that was meant, or not one of floats.
"""

from __future__ import annotations

import gzip
import io
import re
import sys
import zlib

import numpy as np
from scipy.io import mminfo, mmread
from scipy.sparse import coo_matrix, csr_matrix

MOST_ELEMENTS = 1 << 26  # of rows, of columns, and of the entries in the file
MOST_BYTES = 512 << 20

# What a word of an entry must match, and an example.
INDEX = (rb"\d+", "2")
WHOLE = (rb"-?\d+", "-4")
REAL = (rb"-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", "-1.5e3")
VALUE_OF_FIELD = {"pattern": [], "integer": [WHOLE]}


def text_of(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        sys.exit(f"unpacked, it is over the limit of {MOST_BYTES >> 20} MiB.")
    # This takes line ends of any kind, a byte order mark, and comments in any 8-bit encoding.
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read().encode()
    if not re.match(rb"[ \t]*%%?MatrixMarket", text):
        sys.exit(
            'it does not start with a line such as "%%MatrixMarket matrix coordinate real general".'
            " Give a .mtx or .mtx.gz file that is not in UTF-16, and unpack a .tar.gz first."
        )
    # The format allows a + before a number, which SciPy does not.
    return re.sub(rb"(?<=\s)\+(?=[\d.])", b"", text).rstrip() + b"\n"


def check_entries(text: bytes, layout: str, field: str) -> None:
    """SciPy leaves a line at anything unexpected, so it would read 1,5 as 1 and 1.5D3 as 1.5."""
    words = [INDEX, INDEX] * (layout == "coordinate") + VALUE_OF_FIELD.get(field, [REAL])
    entry = rb"[ \t]+".join(pattern for pattern, _ in words)
    other_line = re.compile(rb"\n(?![ \t]*(?:%b[ \t]*)?$)(.*)" % entry, re.MULTILINE)
    if found := other_line.search(text, start_of_entries(text)):
        line = text.count(b"\n", 0, found.end()) + 1
        shown = found[1][:60].decode(errors="replace")
        example = " ".join(sample for _, sample in words)
        sys.exit(f"line {line} is {shown!r}, but this {field} matrix needs lines like '{example}'.")


def check_triangle(text: bytes, side: int, symmetry: str) -> None:
    """SciPy would fill up a dense triangle that is cut short with zeros."""
    needed = side * (side + (-1 if symmetry == "skew-symmetric" else 1)) // 2
    found = len(text[start_of_entries(text) :].split())
    if found != needed:
        sys.exit(f"it has {found} entries, but a {symmetry} array of side {side} has {needed}.")


def start_of_entries(text: bytes) -> int:
    sizes = re.search(rb"^[ \t]*\d.*", text, re.MULTILINE)
    return sizes.end() if sizes else len(text)


def read(text: bytes) -> tuple[csr_matrix, str]:
    height, width, entries, layout, field, symmetry = mminfo(io.BytesIO(text))
    if field == "complex":
        sys.exit("it is complex, and this lab multiplies real numbers. Save its real part.")
    if min(height, width) < 1 or max(height, width, entries) > MOST_ELEMENTS:
        sys.exit(
            f"it is {height} x {width} with {entries} entries. A side must be at least 1, and each"
            f" of the three at most {MOST_ELEMENTS}."
        )
    if symmetry != "general" and height != width:
        sys.exit(f"it is called {symmetry}, but is {height} x {width}. Call it general.")
    check_entries(text, layout, field)
    if symmetry != "general" and layout == "array":
        check_triangle(text, height, symmetry)

    listed = coo_matrix(mmread(io.BytesIO(text)), dtype=np.float64)
    matrix = listed.tocsr()  # This adds up the entries that have one place.
    if symmetry != "general" and matrix.nnz < listed.nnz and has_both_triangles(text):
        sys.exit(
            f"it is called {symmetry}, but has entries on both sides of the diagonal, which would"
            " count twice. Keep only those on and under it, or call it general."
        )
    if not np.all(np.abs(matrix.data) <= np.finfo(np.float32).max):
        sys.exit("it has a value beyond the largest float, 3.4e38. Scale the matrix down.")
    return matrix, f"{field} {symmetry}"


def has_both_triangles(text: bytes) -> bool:
    banner, rest = text.split(b"\n", 1)
    as_listed = mmread(io.BytesIO(b" ".join([*banner.split()[:4], b"general\n"]) + rest))
    return bool(np.any(as_listed.row < as_listed.col) and np.any(as_listed.row > as_listed.col))


def main() -> None:
    try:
        matrix, kind = read(text_of(sys.stdin.buffer.read()))
    except (ValueError, OverflowError, EOFError, OSError, zlib.error) as error:
        sys.exit(f"it is no valid Matrix Market file. {error}")
    out = sys.stdout.buffer
    out.write(f"{matrix.shape[0]} {matrix.shape[1]} {matrix.nnz} {kind}\n".encode())
    out.write(matrix.indptr.astype(np.int32).tobytes())
    out.write(matrix.indices.astype(np.int32).tobytes())
    out.write(matrix.data.astype(np.float32).tobytes())


if __name__ == "__main__":
    main()
