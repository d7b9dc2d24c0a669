"""What the forecast believes about true effects before it sees a pilot.

Sizes are on the scale of a correlation. Each has a chance of being exactly zero and is otherwise
log-normal, wide enough to span a factor of ten.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats


@dataclass(frozen=True)
class Size:
    """Zero with probability ``zero``; otherwise log-normal."""

    median: float
    log_sd: float
    zero: float = 0.0

    def weights(self, grid: Floats) -> Floats:
        """The probability of each point of a geometric grid; they sum to ``1 - zero``."""
        density = np.exp(-0.5 * (np.log(grid / self.median) / self.log_sd) ** 2) + 1e-300
        return (1 - self.zero) * density / density.sum()

    def below(self, size: Floats) -> Floats:
        above_zero = special.ndtr(np.log(np.maximum(size, 1e-12) / self.median) / self.log_sd)
        return self.zero + (1 - self.zero) * above_zero


# Effects that act through the shared axes
AXIS_EFFECT = Size(0.1, 1.0, zero=0.25)
AXIS_TAIL_DF = 3.0  # one axis may carry far more than the others
AXIS_DECAYS = (0.0, 0.5, 1.0)  # effect variance goes as the axis's own variance to such a power

# The effect on the signature's module, relative to that on an axis
MODULE_TAIL_DF = 2.0
LEAST_MODULE_EFFECT = 0.02
MODULE_ZERO = 0.3

# Small effects on every gene. Mostly they come from axes too minor to be seen, and so are about
# as large as the effects on the last axis that is.
DENSE_FOLLOWS_AXES = 0.8
DENSE_OVER_AXIS = Size(0.8, 0.6)
DENSE_EFFECT = Size(0.05, 1.0, zero=0.3)
DENSE_ZERO_WITHOUT_AXES = 0.5

# Large effects on a few genes
SPARSE_SHARE = Size(0.01, 2.0, zero=0.5)
SPARSE_EFFECT = Size(0.2, 0.8)
SPARSE_SHAPES = {"bump": 0.4, "normal": 0.2, "laplace": 0.2, "t": 0.2}
BUMP_WIDTH = 0.15
