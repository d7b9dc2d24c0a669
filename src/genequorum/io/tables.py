"""What readers are asked for, and what they return."""

from dataclasses import dataclass, field

import pandas as pd

from genequorum.core.arrays import Bools, Floats
from genequorum.core.notes import Note


@dataclass(frozen=True)
class Request:
    """What is sought in a file."""

    columns: tuple[str, ...] = ()
    """Names of sample columns, such as the outcome's. They help to find the header."""
    layer: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with a row per sample or patient. Its ids are one of its columns."""

    table: pd.DataFrame
    notes: tuple[Note, ...] = ()
    positional: bool = False
    """The format has no ids: rows follow the order of the matrix."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of numbers as it lies in its file: samples may be its rows or its columns."""

    values: Floats
    """Rows × columns, NaN where a cell is no number. It may be a SciPy sparse array."""
    columns: pd.Index
    numeric: Bools
    """Which columns hold numbers rather than words."""
    labels: dict[int, pd.Index]
    """The text of the columns that may name the rows, by position; -1 is outside ``values``."""
    flaws: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each column with cells that are neither numbers nor missing, the first: row and text."""
    samples_in_rows: bool | None = None
    """None unless the format says."""
    sheet: Sheet | None = None
    """The sample table, where the same file holds one."""
    notes: tuple[Note, ...] = ()

    def title(self, position: int) -> str:
        """The header of a column of ``labels``."""
        return "" if position < 0 else str(self.columns[position])
