"""Measures of prediction, as sums over samples.

Each measure is a ratio of two sums. Keeping each sample's terms lets folds and repeats be added
up, two predictors be compared on the same samples, and errors be counted by subject.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints

_PAIRS_AT_ONCE = 2**21


def proportion_bounds(estimate: float, variance: float, size: float, z: float) -> Floats:
    """The union of Wilson's and Wald's intervals for a mean of values from 0 to 1.

    Wilson's keeps a width at a perfect score, but alone it stops too far short of one.
    """
    spread = estimate * (1 - estimate)
    reach = z**2 * max(variance / spread if spread > 0 else 0, 1 / size)
    sides = np.array([-1, 1])
    wilson = (estimate + reach / 2 + sides * np.sqrt(reach * spread + reach**2 / 4)) / (1 + reach)
    wald = estimate + sides * np.sqrt(reach * spread)
    return np.clip([min(wilson[0], wald[0]), max(wilson[1], wald[1])], 0, 1)


def explained_bounds(estimate: float, variance: float, size: float, z: float) -> Floats:
    """Fisher's interval for the root of R². Predictions can do harm, so it may pass below 0."""
    root = np.sqrt(np.clip(estimate, 0, 1 - 1e-12))
    slope = 2 * root * (1 - root**2)
    # Near 0 the variance of R² is not that of a squared correlation, and says little about it.
    error = np.sqrt(max(variance / slope**2 if root**2 > 4 / size else 0, 1 / size))
    low, high = np.tanh(np.arctanh(root) + z * error * np.array([-1, 1]))
    wald = estimate + z * np.sqrt(variance) * np.array([-1, 1])
    return np.array([low**2 if low > 0 else min(wald[0], 0), min(max(high**2, wald[1]), 1)])


@dataclass(frozen=True, eq=False)
class Tally:
    """A measure of several predictors: ``gains.sum(axis=0) / weights.sum()``.

    Attributes
    ----------
    chance
        What the best prediction that ignores the data scores.
    gains, weights
        Samples × predictors, and one weight per sample.
    size
        The most independent trials that the samples can be worth.
    order
        How many samples each term involves: 2 for a measure of pairs.
    """

    name: str
    chance: float
    gains: Floats
    weights: Floats
    size: float
    order: int = 1
    bounds: Callable[[float, float, float, float], Floats] = proportion_bounds

    def __add__(self, repeat: "Tally") -> "Tally":
        """Add another validation of the same samples."""
        return replace(self, gains=self.gains + repeat.gains, weights=self.weights + repeat.weights)

    @property
    def estimates(self) -> Floats:
        total = self.weights.sum()
        return self.gains.sum(axis=0) / total if total else self.gains[0] + self.chance

    @property
    def errors(self) -> Floats:
        """Samples × predictors: each sample's share of the error in each estimate."""
        excess = self.gains - np.outer(self.weights, self.estimates)
        return self.order * excess / (self.weights.sum() or 1)


def concordance(
    name: str, time: Floats, event: Bools, eta: Floats, folds: Ints, size: float
) -> Tally:
    """Harrell's share of pairs in which the earlier event has the higher score; ties count half.

    Only samples of one fold are compared. Scores from different models are not on one scale, and
    pooling them biases the measure downwards.
    """
    gains, weights = np.zeros(eta.shape), np.zeros(len(eta))
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        events = rows[event[rows]]
        step = max(_PAIRS_AT_ONCE // eta[rows].size, 1)
        for first in (events[start : start + step] for start in range(0, len(events), step)):
            later = time[rows] - time[first, None]
            comparable = (later > 0) | ((later == 0) & ~event[rows])
            wins = (np.sign(eta[first, None] - eta[rows]) + 1) / 2 * comparable[:, :, None]
            for members, axis in ((first, 1), (rows, 0)):
                gains[members] += wins.sum(axis=axis)
                weights[members] += comparable.sum(axis=axis)
    return Tally(name, 0.5, gains, weights, size, order=2)
