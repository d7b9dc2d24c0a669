"""From a stream of text cells to a grid of numbers, a few rows at a time.

Cells stay in one flat Arrow array, so a table of 20,000 columns costs no more than its transpose.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.cells import NUMBER_LIKE, cell_text, decimal_mark, matches, parse_numbers
from genequorum.io.headings import edges, names_rows, plain
from genequorum.io.layout import Row, fit_row
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid

_PROBED_CELLS = 5_000


class GridBuilder:
    """Collects rows under a header. ``columns`` are kept as text, whatever they hold."""

    def __init__(self, header: Row, columns: Sequence[str] = (), semicolons: bool = False) -> None:
        self.width = len(header)
        self._header = header
        self._semicolons = semicolons
        self._mark: str | None = None
        self._labels: dict[int, list[str]] = {at: [] for at in label_columns(header, columns)}
        self._blocks: list[Floats] = []
        self._rows = 0
        self._irregular = np.zeros(self.width, bool)
        self._numbers_over_words = np.zeros(self.width, int)
        self._flaws: dict[int, tuple[int, str]] = {}
        self._skipped: list[str] = []

    def add_rows(self, rows: Iterable[Row]) -> None:
        cells: Row = []
        for row in rows:
            if len(row) == 1 < self.width or row[0].startswith("# "):
                self._skipped += row[:1]
            elif len(row) < self.width and any(self._header[len(row) :]):
                raise InputError(
                    f"The row that starts with {row[0]!r} has {len(row):,} fields, but the header "
                    f"has {self.width:,}. If the file was cut short, fetch it again; otherwise "
                    "write NA for missing values."
                )
            else:
                cells += fit_row(row, self.width)
        if cells:
            self.add_cells(pa.array(cells, pa.string()))

    def add_cells(self, cells: Any) -> None:
        """Add whole rows, given as one unsliced Arrow array of their cells."""
        check_size(self._rows + len(cells) // self.width, self.width)
        if not self._rows:
            self._irregular |= parse_numbers(cells[: self.width])[1]
        if self._mark is None:
            probe = cells.take(np.linspace(0, len(cells) - 1, _PROBED_CELLS).astype(int))
            self._mark = decimal_mark(pc.utf8_trim(probe, ' "'), self._semicolons)
        numbers, flawed = self._parse(cells)
        # Few columns hold anything but numbers, and only those need a closer look.
        self._irregular[:] = flawed.any(axis=0)
        odd = np.flatnonzero(self._irregular)
        flawed, words = flawed[:, odd], np.zeros((len(numbers), len(odd)), bool)
        row_of, column_of = np.nonzero(flawed)
        texts = pc.utf8_trim(cells.take(row_of * self.width + odd[column_of]), ' "')
        words[flawed] = ~matches(texts, NUMBER_LIKE)
        absent = np.isnan(numbers)
        rows = self._data_rows(cells, np.asarray(absent.all(axis=1)), words.sum(axis=1))
        if len(rows) < len(numbers):
            numbers, flawed, words, absent = numbers[rows], flawed[rows], words[rows], absent[rows]
        worded = words.sum(axis=0)
        self._numbers_over_words += len(rows) - absent.sum(axis=0, dtype=np.int32)
        self._numbers_over_words[odd] += flawed.sum(axis=0) - 2 * worded
        for nth in np.flatnonzero(flawed.any(axis=0)):
            at, row = int(odd[nth]), int(flawed[:, nth].argmax())
            if at not in self._flaws:
                self._flaws[at] = (self._rows + row, self._text(cells, rows[[row]], at)[0])
            if not self._rows and 2 * worded[nth] > len(rows):
                self._labels.setdefault(at, [])
        for at, names in self._labels.items():
            names += self._text(cells, rows, at)
        self._blocks.append(numbers)
        self._rows += len(rows)

    def finish(self) -> Grid:
        if not self._rows:
            raise InputError("It has no rows of numbers below its header. Is it the right file?")
        values = np.empty((self._rows, self.width), np.float32)
        end = self._rows
        while self._blocks:  # each block is freed as it is copied
            block = self._blocks.pop()
            values[end - len(block) : end] = block
            end -= len(block)
        skipped = [text for text in self._skipped if text]
        notes = [Note(f"Skipped rows that hold no numbers: {name_some(skipped)}.")]
        return Grid(
            values,
            pd.Index(self._header, dtype=object),
            numeric=self._numbers_over_words >= 0,
            labels={at: pd.Index(self._labels[at], dtype=object) for at in sorted(self._labels)},
            flaws=self._flaws,
            notes=tuple(notes if skipped else ()),
        )

    def _parse(self, cells: Any) -> tuple[Floats, Bools]:
        """Cast the cells that look plain in one go, and examine only the rest."""
        quick = (_ends_in_digit(cells).reshape(-1, self.width) & ~self._irregular).ravel()
        chosen = cells
        if self._mark == ",":  # a point, which marks thousands here, must fail the cast
            chosen = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
        buffers = [pa.py_buffer(np.packbits(quick, bitorder="little")), *chosen.buffers()[1:]]
        try:  # the others are masked as null, which saves copying the text
            cast = pc.cast(pa.Array.from_buffers(pa.string(), len(cells), buffers), pa.float32())
            numbers = np.frombuffer(cast.buffers()[1], np.float32, len(cells)).copy()
        except pa.ArrowInvalid:
            numbers, quick[:] = np.empty(len(cells), np.float32), False
        rest = np.flatnonzero(~quick)
        flawed = np.zeros(len(cells), bool)
        with np.errstate(over="ignore"):
            numbers[rest], flawed[rest] = parse_numbers(cells.take(rest), self._mark)
        return numbers.reshape(-1, self.width), flawed.reshape(-1, self.width)

    def _data_rows(self, cells: Any, blank: Bools, worded: Ints) -> Ints:
        """Leave out rows of bare separators, and rows of units or group names."""
        usual = worded[~blank].max(initial=1)
        dropped = blank & ((worded == 0) | (worded > max(usual, self.width / 2, 2)))
        self._skipped += [
            " ".join(cells[row * self.width :][:3].to_pylist()).strip()
            for row in np.flatnonzero(dropped & (worded > 0))
        ]
        return np.flatnonzero(~dropped)

    def _text(self, cells: Any, rows: Ints, column: int) -> list[str]:
        return [_unquote(text) for text in cells.take(rows * self.width + column).to_pylist()]


def label_columns(header: Sequence[str], columns: Sequence[str]) -> list[int]:
    """The columns whose text matters even if it looks like numbers: ids, and ``columns``."""
    sought = {name.strip().casefold() for name in columns} | {plain(name) for name in columns}
    named = [at for at, name in enumerate(header) if name.casefold() in sought] if sought else []
    return sorted({0, *named, *(at for at in edges(len(header)) if names_rows(header[at]))})


def _unquote(text: str) -> str:
    text = cell_text(text)
    return text[1:-1].replace('""', '"').strip() if text[:1] == text[-1:] == '"' else text


def _ends_in_digit(cells: Any) -> Bools:
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32)[: len(cells) + 1]
    if not ends[-1]:
        return np.zeros(len(cells), bool)
    last = np.frombuffer(data, np.uint8).take(np.subtract(ends[1:], 1, dtype=np.intp), mode="clip")
    return (last - np.uint8(ord("0")) <= 9) & (ends[1:] > ends[:-1])
