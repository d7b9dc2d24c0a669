"""Delimited text: CSV and TSV, and what featureCounts, cBioPortal, Xena and R write."""

import bz2
import csv
import gzip
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from genequorum.core.errors import InputError
from genequorum.io.grids import GridBuilder
from genequorum.io.headings import sample_of_file
from genequorum.io.layout import PROBED_ROWS, Row, build_sheet, find_matrix_header
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid, Request, Sheet

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATORS = "\t;,| "  # the earlier wins a tie
_CHUNK = 2**22  # characters


def open_text(path: Path) -> TextIO:
    opener = _OPENERS.get(path.suffix.lower(), open)
    return opener(path, "rt", encoding="utf-8-sig", errors="backslashreplace")


def opening(path: Path) -> str:
    """The first few hundred characters of a text file, by which formats know their own."""
    with open_text(path) as stream:
        return stream.read(500)


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The stripped cells of each row that has any."""
    rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for row in rows:
        # Text may go on over several lines, but with tabs in it too, it has swallowed other rows.
        if rows.line_num > line + 1 and any("\t" in cell.partition("\n")[2] for cell in row):
            raise InputError(
                f"In the row that starts with {row[0][:30]!r}, a quotation mark opens a cell and "
                "does not close it. Remove the mark."
            )
        line = rows.line_num
        if any(cells := list(map(str.strip, row))):
            yield cells


def read_sheet(path: Path, request: Request) -> Sheet:
    with open_text(path) as stream:
        probe = _probe(stream)
        separator = _separator(probe)
        rows = list(split_rows(chain(probe, stream), separator))
    return build_sheet(rows, request.columns, separator == ";")


def read_grid(path: Path, request: Request) -> Grid:
    with open_text(path) as stream:
        probe = _probe(stream)
        separator = _separator(probe)
        rows = list(split_rows(probe, separator))
        header, start = find_matrix_header(rows, sample_of_file(path.name))
        if len(probe) > 1 and path.suffix.lower() not in _OPENERS:
            # Later lines are seldom twice as long as the longest so far.
            check_size(path.stat().st_size // (2 * max(map(len, probe))), len(header))
        builder = GridBuilder(header, request.columns, separator == ";")
        builder.add_rows(rows[start:])
        del rows, probe
        add_lines(builder, stream, separator)
    return builder.finish()


def add_lines(builder: GridBuilder, stream: TextIO, separator: str, end: str = "```") -> None:
    """Give the builder the rest of a stream, less a last line that starts with ``end``."""

    def next_chunk() -> tuple[list[str], Any] | None:
        if not (lines := _whole_rows(stream, stream.readlines(_CHUNK))):
            return None
        if lines[-1].startswith(end):
            lines.pop()
        return lines, pc.split_pattern(pc.utf8_rtrim(pa.array(lines, pa.string()), "\n"), separator)

    # One chunk is read and split while the one before is turned into numbers.
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next_chunk)
        while chunk := coming.result():
            coming = reader.submit(next_chunk)
            lines, rows = chunk
            if pc.list_value_length(rows).unique().to_pylist() == [builder.width]:
                builder.add_cells(rows.flatten())
            else:  # separators within quotes, empty lines or a ragged row
                builder.add_rows(split_rows(lines, separator))


def _whole_rows(stream: TextIO, lines: list[str]) -> list[str]:
    """Read on, if the lines end within a quoted cell."""
    if lines and lines[-1].count('"') % 2:
        lines.append(stream.readline())
    return lines


def _probe(stream: TextIO) -> list[str]:
    """The first lines: a hundred, or a few of a very wide table."""
    lines: list[str] = []
    size = longest = counted = 0
    while counted < PROBED_ROWS and size <= max(_CHUNK // 32, 3 * longest):
        if not (line := stream.readline()):
            break
        if "\0" in line:
            raise InputError(
                "It holds NUL bytes, so it is not UTF-8 text. Save it as CSV UTF-8, or give it the "
                "extension of its format (.xlsx, .parquet, .h5ad, .gz)."
            )
        if line.strip() and not line.startswith("```"):
            lines.append(line)
            size, longest = size + len(line), max(longest, len(line))
            counted += not line.startswith("#")
    return _whole_rows(stream, lines)


def _separator(lines: list[str]) -> str:
    """The character that cuts the most lines into the same number of fields."""
    bare = [re.sub(r'"[^"]*"', "", line).strip(" \n") for line in lines if line[:1] != "#"]

    def regular_lines(separator: str) -> float:
        counts = Counter(line.count(separator) for line in bare)
        usual = max(counts, key=lambda count: (count > 0, counts[count]), default=0)
        if not usual:
            return 0
        # R's header is one field short; spaces also occur in any text.
        regular = counts[usual] + (usual > 1 and counts[usual - 1] > 0)
        return regular / 3 if separator == " " else regular

    return max(_SEPARATORS, key=regular_lines)
