"""The one validated input of every analysis."""

from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Ints
from genequorum.core.notes import Note
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import Outcome
from genequorum.study.covariates import CovariateCoding
from genequorum.study.preparation import Preparation
from genequorum.study.responses import read_outcome
from genequorum.study.units import Units


class Study:
    """An expression matrix and an outcome, matched, checked and prepared."""

    samples: pd.Index
    measured: pd.Index
    """The genes as given: the columns of ``values``."""
    values: Floats
    """Samples × measured genes as given: float32, read-only, NaN where missing."""
    preparation: Preparation
    genes: pd.Index
    """The genes that the preparation keeps: the columns of ``x``."""
    x: Floats
    """Samples × genes, prepared: float32, read-only, finite, with no constant column."""
    outcome: Outcome
    outcome_name: str
    coding: CovariateCoding
    covariates: Floats
    """Samples × ``coding.names``; it may have no columns."""
    subjects: Ints | None
    """The subject of each sample, as codes from 0, where subjects repeat."""
    units: Units
    notes: tuple[Note, ...]
    sources: tuple[str, ...]
    """The paths of the files that were read, if any."""

    def __init__(
        self,
        expression: Any,
        outcome: Any,
        *,
        scale: str = "auto",
        covariates: Any = None,
        subject: Any = None,
        groups: Any = None,
    ) -> None:
        table = pd.DataFrame(expression)
        if isinstance(expression, pd.DataFrame) and isinstance(outcome, pd.Series):
            outcome = outcome.loc[table.index]
        self.samples, self.measured = table.index.astype(str), table.columns.astype(str)
        self.values = table.to_numpy(np.float32)
        self.outcome = read_outcome(outcome, groups)
        self.outcome_name = str(getattr(outcome, "name", "outcome"))
        self.preparation = Preparation.fit(self.values, scale)
        self.genes = self.measured[self.preparation.kept]
        self.x = self.preparation.transform(self.values)
        clinical = pd.DataFrame(covariates, index=table.index)
        self.coding = CovariateCoding.fit(clinical)
        self.covariates = self.coding.transform(clinical)
        self.subjects = None if subject is None else pd.factorize(np.asarray(subject))[0]
        self.units = Units(self.x, self.outcome, Adjustment(self.covariates))
        self.notes = (*self.outcome.check(), *self.preparation.notes)
        self.sources = ()

    @property
    def n(self) -> int:
        """How many independent subjects there are."""
        return self.units.n
