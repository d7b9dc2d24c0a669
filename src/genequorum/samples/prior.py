"""What the forecast believes about true effects before it sees a pilot.

Sizes are on the scale of a correlation. Each has a chance of being exactly zero and is otherwise
log-normal, wide enough for clear evidence to overrule it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats


@dataclass(frozen=True)
class Size:
    """Zero with probability ``zero``; otherwise log-normal, or log-t given ``tail_df``."""

    median: float
    log_sd: float
    zero: float = 0.0
    tail_df: float = 1000

    def weights(self, grid: Floats) -> Floats:
        """The probability of each point of a geometric grid; they sum to ``1 - zero``."""
        distance = np.log(grid / self.median) / self.log_sd
        density = (1 + distance**2 / self.tail_df) ** (-(self.tail_df + 1) / 2)
        return (1 - self.zero) * density / density.sum(axis=-1, keepdims=True)

    def below(self, size: Floats) -> Floats:
        above_zero = special.ndtr(np.log(np.maximum(size, 1e-12) / self.median) / self.log_sd)
        return self.zero + (1 - self.zero) * above_zero


# Effects that act through the shared axes
AXIS_EFFECT = Size(0.12, 0.8, zero=0.35)
AXIS_TAIL_DF = 3.0  # one axis may carry far more than the others
AXIS_DECAYS = (0.0, 0.25, 0.5)  # effect variance goes as the axis's own variance to such a power

# The effect on the signature's module, relative to that on an axis
MODULE_TAIL_DF = 2.0
LEAST_MODULE_EFFECT = 0.02
MODULE_ZERO = 0.1
MODULE_ZERO_WITHOUT_AXES = 0.9

# Small effects on every gene. Mostly they come from axes too minor to be seen, and so are about
# as large as the effects on the last axis that is.
DENSE_FOLLOWS_AXES = 0.8
DENSE_OVER_AXIS = Size(0.8, 0.6)
DENSE_EFFECT = Size(0.05, 1.0, zero=0.3)
DENSE_ZERO_WITHOUT_AXES = 0.35

# Large effects on a few genes: about a pathway's worth at a correlation of 0.1, and half as many
# at twice that.
SPARSE_ZERO = 0.65
SPARSE_ZERO_WITHOUT_AXES = 0.92
SPARSE_GENES_TIMES_EFFECT = Size(16, 0.35, tail_df=5)
SPARSE_EFFECT = Size(0.15, 0.7)
BUMP_WIDTH = 0.15
# Each shape's chance, and its dilution: a peaked shape has many members near zero, and so this
# many times more in all.
SPARSE_SHAPES = {
    "equal": (0.04, 1.0),
    "bump": (0.66, 1.0),
    "normal": (0.1, 1.5),
    "laplace": (0.1, 3.0),
    "t": (0.1, 4.0),
}

# The model's own error, judged from forecasts against real cohorts. Each pair is its value for
# independent genes, and for genes with half or more of their variance on the shared axes.
EFFECT_ERROR = (0.11, 0.125)  # the sd of the log of a factor on all effects
CURVE_ERROR = (0.012, 0.047)  # on the arcsine scale, where it is the error in an overlap near 50%
SMALL_PILOT = 60  # below this, the curve's error grows as one over the root of the pilot's size
HALVES_WEIGHT = (0.0, 0.7)  # the share of its miss on the pilot's halves that a curve makes up


def given_shared(ends: tuple[float, float], shared_variance: float) -> float:
    return float(np.interp(shared_variance, (0, 0.5), ends))
