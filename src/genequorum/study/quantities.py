"""Reading a continuous outcome."""

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.continuous import Continuous
from genequorum.study.columns import Groups, Reading, as_labels, as_numbers, is_numeric, left_out
from genequorum.study.extremes import FAR, find_wild

COLUMNS = 1
_FEW_CODES = 5
_FEW_CONSECUTIVE_CODES = 10


def claims(columns: list[pd.Series], groups: Groups) -> bool:
    """Numbers, unless they are a few whole ones, which may be codes for groups."""
    if groups is not None or not is_numeric(columns[0]):
        return False
    if columns[0].dtype == "category" or len(set(as_labels(columns[0])) - {""}) <= 2:
        return False
    numbers = as_numbers(columns[0])
    numbers = numbers[~np.isnan(numbers)]
    levels = np.unique(numbers)
    if len(levels) <= 2:
        return False
    most = _FEW_CONSECUTIVE_CODES if np.ptp(levels) <= _FEW_CONSECUTIVE_CODES else _FEW_CODES
    return bool((levels % 1).any()) or len(levels) > min(most, max(len(numbers) // 2, 4))


def read(columns: list[pd.Series], groups: Groups) -> Reading:
    if groups is not None:
        raise InputError("A continuous outcome has no groups. Leave out either groups or kind.")
    (column,) = columns
    y = as_numbers(column)
    known = ~np.isnan(y)
    notes = left_out(column.index[~known], f"with no {column.name!r}")
    if known.any() and find_wild(y[known, None], FAR / 2).count:
        at = np.nanargmax(np.abs(y - np.nanmedian(y)))
        text = (
            f"{column.name!r} is {y[at]:g} for sample {column.index[at]!r}, so far from the rest "
            "that it sways every gene's score. If it is an error or a code for missing, empty it."
        )
        notes += (Note(text, warning=True),)
    statement = f"{column.name!r} is read as a continuous outcome."
    return Reading(Continuous(y), known, y[:, None], notes, obvious=True, statement=statement)
