"""Clinical covariates as numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats


@dataclass(frozen=True)
class CovariateCoding:
    """Numbers stay numbers; a categorical column gets an indicator per level after its first."""

    levels: dict[str, list[str] | None]

    @classmethod
    def fit(cls, table: pd.DataFrame) -> "CovariateCoding":
        return cls(
            {
                name: None if pd.api.types.is_numeric_dtype(column) else sorted(set(column))
                for name, column in table.items()
            }
        )

    @property
    def names(self) -> list[str]:
        """One name per coded column."""
        return [
            coded
            for name, levels in self.levels.items()
            for coded in ([name] if levels is None else [f"{name}={one}" for one in levels[1:]])
        ]

    def transform(self, table: pd.DataFrame) -> Floats:
        parts = [np.empty((len(table), 0))]
        for name, levels in self.levels.items():
            column = table[[name]].to_numpy()
            parts.append(column if levels is None else column == np.array(levels[1:]))
        return np.hstack(parts).astype(float)

    def to_dict(self) -> dict[str, Any]:
        return dict(self.levels)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "CovariateCoding":
        return cls(dict(stored))
