"""Reading some rows of a large matrix in blocks."""

from dataclasses import dataclass, field

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Selection:
    """Some rows of a matrix, read a block at a time so that they are never copied whole."""

    values: Floats
    rows: Ints | None = None
    memo: dict[object, Floats] = field(default_factory=dict)
    """Costly figures that a rescaling has already worked out for these samples."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values if self.rows is None else self.rows), self.values.shape[1]

    def part(self, rows: slice) -> "Selection":
        if self.rows is None:
            return Selection(self.values[rows])
        return Selection(self.values, self.rows[rows])

    def block(self, columns: slice | Ints) -> Floats:
        """A float32 copy of these columns."""
        if not isinstance(columns, slice):
            start, stop = columns.min(), columns.max() + 1
            if stop - start > 4 * len(columns):
                rows = np.arange(len(self.values)) if self.rows is None else self.rows
                return self.values[np.ix_(rows, columns)].astype(np.float32, copy=False)
            span = self.values[slice(None) if self.rows is None else self.rows, start:stop]
            return span.take(columns - start, axis=1).astype(np.float32, copy=False)
        if self.rows is None:
            return self.values[:, columns].astype(np.float32, order="C")
        return self.values[self.rows, columns].astype(np.float32, copy=False)


def count_rows(chosen: Bools) -> Ints:
    """How many entries of each column are true; sums of narrow integers are far quicker."""
    return chosen.view(np.uint8).sum(axis=0, dtype=np.uint16).astype(int)


def probe(data: Selection, cells: int = 2**16) -> Floats:
    """Evenly spaced genes, enough to judge the whole matrix by, without those that are empty."""
    samples, genes = data.shape
    block = data.block(slice(None, None, max(genes // max(cells // samples, 100), 1)))
    block = block[:, ~np.isnan(block).all(axis=0)]
    return block if block.size else np.zeros((samples, 1), np.float32)
