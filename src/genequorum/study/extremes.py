"""Wild values: one or two at either end of a gene, far beyond all the rest."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Floats, Ints

FAR = 10.0
"""A gap of this many times the range of the other values is wild on any scale."""
FEWEST_SAMPLES = 10


@dataclass(frozen=True, eq=False)
class Wild:
    """The columns with wild values, the bounds of their other values, and how many lie beyond."""

    columns: Ints
    low: Floats
    high: Floats
    count: int


def most_wild(samples: int) -> int:
    """How many values at one end can be wild: always fewer than would make a group."""
    return 0 if samples < FEWEST_SAMPLES else 1 if samples < 50 else 2


def find_wild(block: Floats, ratio: float, least_gap: float = 0) -> Wild:
    """Find values beyond the rest by ``ratio`` times its range, and by ``least_gap``.

    The block must be finite. A column whose other values are all equal has no range to judge by;
    it counts only if there is a ``least_gap``.
    """
    most = most_wild(len(block))
    ordered = np.sort(block.T, axis=1)
    inner_low, inner_high = ordered[:, most], ordered[:, -1 - most]
    gap = np.maximum(ratio * (inner_high - inner_low), least_gap)
    gap[gap == 0] = np.inf
    below = (ordered[:, :most] < (inner_low - gap)[:, None]).sum(axis=1)
    above = (ordered[:, len(block) - most :] > (inner_high + gap)[:, None]).sum(axis=1)
    columns = np.flatnonzero(below + above)
    return Wild(
        columns,
        ordered[columns, below[columns]],
        ordered[columns, -1 - above[columns]],
        int(below.sum() + above.sum()),
    )
