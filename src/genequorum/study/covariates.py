"""Clinical covariates as numbers."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Bools, Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.wording import count_of
from genequorum.io.headings import id_rank, plain
from genequorum.study.columns import as_labels, as_numbers, is_numeric, label_key
from genequorum.study.sheets import find_column

# Such a column numbers groups: batch 3 is not thrice batch 1.
_GROUPING = (
    r"\w*(batch|plate|site|cent(er|re)|hospital|lane|cohort|chip|slide|flowcell|run|pool)"
    r"(id|no|nr|num|number|code)?"
)
_DATE = r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\w{1,3}[/.-]\d{2,4}|\w{3} \d\d? \d{4}"


@dataclass(frozen=True)
class CovariateCoding:
    """Numbers stay numbers; a categorical column gets an indicator per level after its first."""

    levels: dict[str, list[str] | None]

    @classmethod
    def fit(cls, table: pd.DataFrame) -> "CovariateCoding":
        return cls({str(name): _levels(column) for name, column in table.items()})

    @property
    def names(self) -> list[str]:
        """One name per coded column."""
        return [
            coded
            for name, levels in self.levels.items()
            for coded in ([name] if levels is None else [f"{name}={one}" for one in levels[1:]])
        ]

    def describe(self) -> str:
        return ", ".join(
            f"{name!r} ({'a number' if levels is None else count_of(len(levels), 'groups')})"
            for name, levels in self.levels.items()
        )

    def transform(self, table: pd.DataFrame) -> Floats:
        """Samples × ``names``. Absent columns, missing values and new levels are refused."""
        if self.levels and not table.shape[1]:
            raise InputError(f"The covariates {name_some(self.levels)} are needed too. Give them.")
        parts: list[Any] = [np.empty((len(table), 0))]
        for name, levels in self.levels.items():
            column = find_column(table, name)
            if levels is None:
                codes = as_numbers(column)
                parts.append(codes[:, None])
            else:
                positions = {label_key(level): at for at, level in enumerate(levels)}
                codes = np.array([positions.get(label_key(one), np.nan) for one in column])
                parts.append(codes[:, None] == np.arange(1, len(levels)))
            if np.isnan(codes).any():
                raise InputError(
                    f"The covariate {name!r} must be "
                    f"{'a number' if levels is None else f'one of {name_some(levels, 12)}'}, but "
                    f"is not for {name_some(table.index[np.isnan(codes)])}. Fill it in, or leave "
                    "those samples out."
                )
        return np.hstack(parts).astype(float)

    def to_dict(self) -> dict[str, Any]:
        return dict(self.levels)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "CovariateCoding":
        if not isinstance(stored, dict) or not all(
            levels is None or (isinstance(levels, list) and set(map(type, levels)) == {str})
            for levels in stored.values()
        ):
            raise InputError("The stored coding of covariates is damaged. Save it again.")
        return cls(dict(stored))


def is_known(column: pd.Series) -> Bools:
    """Which samples have a value of a covariate."""
    if _is_quantity(column):
        return ~np.isnan(as_numbers(column))
    return (as_labels(column) != "").to_numpy()


def _is_quantity(column: pd.Series) -> bool:
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    if not is_numeric(column):
        return False
    # A few labels such as 1, 2, 3 and 3b are groups; text among many numbers is an error.
    labels = set(as_labels(column)) - {""}
    few = len(labels) <= max(len(column) // 4, 2)
    worded = any(re.search("[a-df-z]", label_key(label)) for label in labels)
    numbered = re.fullmatch(_GROUPING, plain(column.name)) and 2 * len(labels) <= len(column)
    return not (few and worded) and not numbered


def _levels(column: pd.Series) -> list[str] | None:
    levels = sorted(set(as_labels(column)) - {""}, key=label_key)
    if _is_quantity(column):
        if len(levels) < len(column) or not id_rank(column.name):
            return None
    elif len(levels) <= max(len(column) // 2, 2):
        return levels
    if all(re.fullmatch(_DATE, level) for level in levels):
        cause, remedy = "holds dates", "Turn it into a number of days, or into a few batches."
    else:
        cause, remedy = "looks like an id", "For repeated subjects, use subject (--subject)."
    raise InputError(
        f"The covariate {column.name!r} {cause}: it has {len(levels):,} values among "
        f"{len(column):,} samples, such as {levels[0]!r}. {remedy}"
    )
