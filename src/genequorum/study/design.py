"""From samples to independent units: pooling, pairing and adjustment."""

import numpy as np
import pandas as pd
from scipy import sparse

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.wording import count_of
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import Outcome
from genequorum.study.cohort import Cohort

FEWEST_PAIRS = 3
_FEWEST_RESIDUAL_DF = 2
_CONFOUNDED = 0.01  # the share of an outcome's variance below which nothing is left to explain


class Design:
    """How a cohort's samples combine into the rows that per-gene statistics see.

    Attributes
    ----------
    rows
        One sample for each unit.
    """

    def __init__(self, cohort: Cohort) -> None:
        self.notes: list[Note] = []
        self.rows: Ints = np.arange(len(cohort.samples))
        self._averaging = None
        pairs = None if cohort.subjects is None else self._combine(cohort, cohort.subjects)
        self.outcome: Outcome = cohort.outcome.take(self.rows)
        self.notes += self.outcome.check()
        self.adjustment = Adjustment(self.pool(cohort.covariates), pairs)
        if cohort.coding.levels:
            self._weigh_covariates(cohort)

    def pool(self, values: Floats) -> Floats:
        """The mean of each unit's samples."""
        if self._averaging is None:
            return values
        return self._averaging.astype(values.dtype) @ values

    def _combine(self, cohort: Cohort, subjects: Ints) -> Ints | None:
        """Pool a subject's samples that share an outcome, and pair those that do not."""
        keys = np.column_stack([subjects, cohort.numbers])
        units = pd.factorize(np.unique(keys, axis=0, return_inverse=True)[1].ravel())[0]
        first = np.unique(units, return_index=True)[1]
        if len(first) < len(units):
            self.notes.append(
                Note(
                    f"Averaged the samples that share a subject and an outcome: {len(units):,} "
                    f"samples count as {len(first):,}."
                )
            )
        outcomes = np.bincount(subjects[first])
        used, pairs = np.arange(len(first)), None
        if (outcomes > 1).any():
            self._check_pairs(cohort, outcomes, outcomes[subjects] > 1)
            used = np.flatnonzero(outcomes[subjects[first]] > 1)
            pairs = pd.factorize(subjects[first[used]])[0]
        self.rows = first[used]
        if len(used) < len(units):
            shares = 1 / np.bincount(units)[units]
            self._averaging = sparse.csr_array((shares, (units, np.arange(len(units)))))[used]
        return pairs

    def _check_pairs(self, cohort: Cohort, outcomes: Ints, paired: Bools) -> None:
        pairs, single = int((outcomes > 1).sum()), int((outcomes == 1).sum())
        if not cohort.pairable or pairs < FEWEST_PAIRS:
            limit = f"a paired design needs {FEWEST_PAIRS}" if cohort.pairable else "it may not"
            raise InputError(
                f"{cohort.name!r} differs within {count_of(pairs, 'subjects')} (samples "
                f"{name_some(cohort.samples[paired], 4)}); {limit}. Correct the labels, or keep "
                "one sample of each subject with --where."
            )
        self.notes.append(
            Note(f"The design is paired: genes are compared within {pairs:,} subjects.")
        )
        if single:
            text = (
                f"Left {count_of(single, 'subjects')} with only one outcome out of the paired "
                "comparison, and out of n."
            )
            self.notes.append(Note(text, warning=single > pairs))

    def _weigh_covariates(self, cohort: Cohort) -> None:
        names = name_some(cohort.coding.levels)
        if self.adjustment.residual_df < _FEWEST_RESIDUAL_DF:
            raise InputError(
                f"The covariates ({names}) take {len(cohort.coding.names)} terms, which leaves "
                f"nothing of {len(self.rows)} samples to test genes with. Use fewer covariates."
            )
        bare = Adjustment(np.empty((len(self.rows), 0)), self.adjustment.pairs)
        unexplained = self.outcome.residuals(np.zeros(len(self.rows)))
        columns = np.column_stack([unexplained, cohort.numbers[self.rows]])
        before, after = (np.square(one.remove(columns)).sum(0) for one in (bare, self.adjustment))
        left = np.divide(after, before, out=np.ones_like(before), where=before > 0)
        if left.min() < _CONFOUNDED:
            raise InputError(
                f"The covariates ({names}) determine {cohort.name!r}, so no gene's effect can be "
                "told apart from theirs. Leave out a covariate that restates the outcome; if it "
                "is a batch, only samples that mix the groups within batches can help."
            )
        text = (
            f"Adjusted for {cohort.coding.describe()}. That leaves about {left[0]:.0%} of the "
            f"information on {cohort.name!r}."
        )
        self.notes.append(Note(text, warning=bool(left[0] < 0.5)))
