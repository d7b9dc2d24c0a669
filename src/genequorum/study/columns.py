"""One column of a sample sheet, as labels or as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from genequorum.core.arrays import Bools, Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.wording import count_of
from genequorum.io.cells import (
    MISSING_LABEL,
    NUMBER_LIKE,
    cell_text,
    explain_flaw,
    matches,
    parse_numbers,
)
from genequorum.outcomes.interface import Outcome

Groups: TypeAlias = Sequence[object] | None
_MISSING_CODES = (-99, -999, -9999, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class Reading:
    """What the reader of a kind of outcome makes of its columns."""

    outcome: Outcome
    """With an entry for every sample; it is arbitrary where ``known`` is false."""
    known: Bools
    numbers: Floats
    """Samples × the outcome's columns, coded: two samples with equal rows share an outcome."""
    notes: tuple[Note, ...] = ()
    obvious: bool = False
    """The coding leaves no doubt, as with 0 and 1."""
    statement: str = ""
    """How the coding was read."""
    pairable: bool = True
    """Whether the outcome may vary within a subject."""
    objection: str = ""
    """Why no study can be made of it, though predictions can be scored against it."""


def as_names(index: pd.Index) -> pd.Index:
    """Ids or gene names as text."""
    if isinstance(index, pd.MultiIndex):
        names = ["|".join(map(cell_text, parts)) for parts in index]
    elif index.dtype.kind in "iu" and not index.hasnans:
        names = list(map(str, index.tolist()))
    else:
        names = list(map(cell_text, index.tolist()))
    return pd.Index(names, dtype=object)


def label_key(label: object) -> str:
    """What spellings of one label share: Yes, yes and YES; 1 and 1.0."""
    text = " ".join(cell_text(label).casefold().split())
    try:
        return cell_text(float(text)) if text[-1:].isdigit() and "_" not in text else text
    except ValueError:
        return text


def as_labels(column: pd.Series) -> pd.Series:
    """Each sample's label in its commonest spelling, and "" where it is missing."""
    texts = pd.Series(list(map(cell_text, column.tolist())), column.index, object, column.name)
    counts = texts.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    missing = matches(pa.array(counts.index, pa.string()), MISSING_LABEL)
    spellings: dict[str, str] = {}
    merged = {
        text: "" if absent else spellings.setdefault(label_key(text), text)
        for text, absent in zip(counts.index, missing, strict=True)
    }
    return texts.map(merged).astype(object)


def count_labels(labels: pd.Series, most: int = 12) -> str:
    """The groups and their sizes, for a message."""
    counts = labels[labels != ""].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    shown = ", ".join(f"{label!r} ({count})" for label, count in counts.head(most).items())
    return shown + (f" and {len(counts) - most:,} more" if len(counts) > most else "")


def is_numeric(column: pd.Series) -> bool:
    """Whether most of what a column holds is numbers."""
    if column.dtype.kind in "fiubm":
        return True
    cells = _cells(column)
    numbers, flawed = parse_numbers(cells)
    words = flawed & ~matches(cells, NUMBER_LIKE)
    return bool(2 * words.sum() < (flawed | ~np.isnan(numbers)).sum() or not flawed.any())


def as_numbers(column: pd.Series) -> Floats:
    """A column's numbers, NaN where missing. Text among them is refused."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds() / 86_400
    if column.dtype.kind in "fiub":
        numbers = column.astype("Float64").to_numpy(float, na_value=np.nan)
    else:
        numbers, flawed = parse_numbers(_cells(column))
        if flawed.any():
            sample, text = column.index[flawed.argmax()], cell_text(column.iloc[flawed.argmax()])
            raise InputError(f"For sample {sample!r}, {column.name!r} has {explain_flaw(text)}")
    return np.where(np.isfinite(numbers), numbers, np.nan)


def without_missing_codes(column: pd.Series) -> tuple[pd.Series, tuple[Note, ...]]:
    """Empty the cells of a quantity that hold a code such as -999, far from its other values."""
    numbers = parse_numbers(_cells(column))[0]
    coded = np.isin(numbers, _MISSING_CODES)
    others = np.unique(numbers[~coded & ~np.isnan(numbers)])
    if len(others) <= 5:  # among so few, a code may be a group like the rest
        return column, ()
    coded &= np.abs(numbers - np.median(others)) > 3 * np.ptp(others)
    codes = " and ".join(f"{code:g}" for code in np.unique(numbers[coded]))
    text = f"In {column.name!r}, {codes} is taken for a code for missing, being far from the rest."
    return (column.mask(coded), (Note(text, warning=True),)) if codes else (column, ())


def left_out(samples: pd.Index, reason: str, warning: bool = False) -> tuple[Note, ...]:
    """The note on some samples that are not used, if there are any."""
    text = f"Left out {count_of(len(samples), 'samples')} {reason}: {name_some(samples, 3)}."
    return (Note(text, warning),) if len(samples) else ()


def _cells(column: pd.Series) -> object:
    return pa.array(list(map(cell_text, column.tolist())), pa.string())
