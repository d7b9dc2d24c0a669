"""Folds and subsamples that keep the outcome in balance and each subject's samples together."""

import numpy as np

from genequorum.core.arrays import Ints
from genequorum.outcomes.interface import Outcome


def most_folds(outcome: Outcome, subjects: Ints) -> int:
    """How many folds can each hold two subjects, one of them of the scarce kind."""
    return min(len(np.unique(subjects[outcome.scarce])), len(np.unique(subjects)) // 2)


def deal(outcome: Outcome, subjects: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """The fold of each sample. Subjects are shuffled within strata, then dealt in turn."""
    codes = np.unique(subjects, return_inverse=True)[1]
    strata = np.bincount(codes, outcome.strata) / np.bincount(codes)
    scarce = np.bincount(codes, outcome.scarce) > 0
    order = np.lexsort((rng.random(len(strata)), strata, ~scarce))
    return (np.argsort(order) % folds)[codes]
