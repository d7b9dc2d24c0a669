"""Draws that are spread evenly over a distribution."""

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Ints


def normal_quantiles(count: int) -> Floats:
    """The middles of ``count`` equally likely slices of the standard normal distribution."""
    return special.ndtri((np.arange(count) + 0.5) / count)


def pick(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Flat positions, one from each of ``count`` equally likely slices, which lowers the noise."""
    running = np.cumsum(weights)
    places = (np.arange(count) + rng.random(count)) / count * running[-1]
    return np.minimum(np.searchsorted(running, places), weights.size - 1)


def pick_in_rows(weights: Floats, rng: np.random.Generator) -> Ints:
    """One column for each row."""
    running = np.cumsum(weights, axis=1)
    return (running < rng.random((len(weights), 1)) * running[:, -1:]).sum(axis=1)
