"""The search for the least sample size that is enough."""

from collections.abc import Callable

import numpy as np

from genequorum.core.arrays import Bools, Ints

_TRIED_AT_ONCE = 32


def least_size(enough: Callable[[Ints], Bools], low: int, high: int) -> int | None:
    """Narrow down from ``low`` to ``high``, trying many sizes a call. None if no size is enough."""
    while True:
        sizes = np.unique(np.geomspace(low, high, _TRIED_AT_ONCE).round().astype(int))
        passing = np.flatnonzero(enough(sizes))
        if not passing.size:
            return None
        if passing[0] == 0:
            return low
        low, high = int(sizes[passing[0] - 1]) + 1, int(sizes[passing[0]])
