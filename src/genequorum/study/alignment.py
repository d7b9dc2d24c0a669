"""Putting labels given in Python into the order of the samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.wording import count_of
from genequorum.study.columns import as_names
from genequorum.study.matching import Ids, match_ids, refuse_repeats


def align(given: Any, samples: pd.Index, role: str) -> tuple[pd.Series, tuple[Note, ...]]:
    """One value per sample: a Series is joined by name, with NaN for gaps; an array by position."""
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    elif isinstance(given, Mapping):
        given = pd.Series(given)
    name = role if getattr(given, "name", None) is None else str(given.name)
    if isinstance(given, pd.Series):
        column, notes = _join(given, samples, role)
        return column.set_axis(samples).rename(name), notes
    shape = np.shape(given) if hasattr(given, "shape") else np.array(given, object).shape
    if shape == (len(samples), 1):
        given = np.ravel(given)
    elif shape != (len(samples),):
        found = f"the shape {shape}" if shape else repr(given)
        raise InputError(
            f"The {role} needs one value for each of the {len(samples):,} samples (rows of the "
            f"expression); got {found}. If samples are columns, transpose the expression; for "
            "survival, use Survival(time=..., event=...)."
        )
    if getattr(getattr(given, "dtype", None), "names", None):
        raise InputError("For survival, give Survival(time=..., event=...), not a record array.")
    return pd.Series(given).set_axis(samples).rename(name), ()


def _join(given: pd.Series, samples: pd.Index, role: str) -> tuple[pd.Series, tuple[Note, ...]]:
    ids = as_names(given.index)
    if ids.equals(samples):
        return given, ()
    match = match_ids(Ids(samples.tolist()), Ids(ids.tolist()))
    # Row numbers that meet only some ids, as 0..9 meets 1..12, do so by accident.
    numbered = any(one.equals(as_names(pd.RangeIndex(len(one)))) for one in (ids, samples))
    if not match.size or (numbered and match.size < min(len(ids), len(samples))):
        raise InputError(
            f"The ids of the {role} ({name_some(ids, 3)}) do not match those of the expression's "
            f"rows ({name_some(samples, 3)}). Index both by sample id, or pass .to_numpy() to "
            "join by position."
        )
    refuse_repeats(samples[np.unique(match.samples)], "the expression")
    refuse_repeats(samples[match.samples], f"the {role}")
    column = given.iloc[match.rows].set_axis(match.samples).reindex(range(len(samples)))
    doubt = Note(
        f"The {role} is joined to the expression by row numbers that are in another order. If "
        "the rows already correspond, pass .to_numpy() to join by position.",
        warning=True,
    )
    reordered = numbered and given.index.name is None and bool((np.diff(match.rows) < 0).any())
    notes = match.notes + (doubt,) * reordered
    return column, notes + unmatched_rows(ids.delete(match.rows), f"the {role}")


def unmatched_rows(ids: pd.Index, where: str) -> tuple[Note, ...]:
    ids = ids[ids != ""]
    text = f"The expression lacks {count_of(len(ids), 'ids')} of {where}: {name_some(ids, 3)}."
    return (Note(text),) if len(ids) else ()
