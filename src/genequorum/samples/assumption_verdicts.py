"""What the checks of the Gaussian model's assumptions share: their result and their rule."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import ROUNDING
from genequorum.samples.gaussian import gaussian_required
from genequorum.study.units import Units

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Verdict: TypeAlias = Literal["violated", "no violation found", "too few samples to tell"]
VIOLATED: Verdict = "violated"
NOT_FOUND: Verdict = "no violation found"
TOO_FEW: Verdict = "too few samples to tell"

ENOUGH_POWER = 0.8
FEWEST_DF = 8  # below this, there are too few distinct resamples to calibrate a test


@dataclass(frozen=True, eq=False)
class Check:
    """The verdict on one assumption.

    Attributes
    ----------
    number, name
        The assumption, numbered as in Jacobovic's paper.
    verdict
        ``"violated"``, ``"no violation found"`` or ``"too few samples to tell"``.
    statistic, statistic_name
        What was measured.
    p
        The p-value of the test, which is calibrated by resampling samples.
    power
        The chance that the test would have caught a departure large enough to matter.
    sentence, consequence
        What was found, and what it does to the Gaussian model's answer.
    """

    number: str
    name: str
    verdict: Verdict
    statistic: float
    statistic_name: str
    p: float
    power: float
    sentence: str
    consequence: str
    _draw: "Callable[[Axes | None], Axes]" = field(repr=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw what was measured beside what the assumption predicts."""
        return self._draw(ax)

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_draw"}

    def __str__(self) -> str:
        return f"{self.number} {self.name}: {self.verdict}. {self.sentence} {self.consequence}"


def decide(rejected: bool, power: float, adjustment: Adjustment) -> Verdict:
    """A test that finds nothing clears an assumption only if it had the power to find something."""
    if adjustment.residual_df < FEWEST_DF:
        return TOO_FEW
    if rejected:
        return VIOLATED
    return NOT_FOUND if power >= ENOUGH_POWER else TOO_FEW


def gaussian_answer(sigma: float, genes: int, top: int) -> str:
    """What the Gaussian model asks for to share half of a list with a replicate, in words."""
    n = gaussian_required(sigma, genes, top, 0.5, "replicate")
    return "no finite number of samples" if n is None else f"about {float(f'{n:.2g}'):,.0f} samples"


def subjects_of(adjustment: Adjustment) -> Ints:
    """The unit that each sample is resampled with, as codes from 0."""
    return np.arange(len(adjustment.covariates)) if adjustment.pairs is None else adjustment.pairs


def shuffle(adjustment: Adjustment, rng: np.random.Generator) -> Ints:
    """A random order of the samples; in a paired design, each stays with its subject."""
    order = rng.permutation(len(adjustment.covariates))
    if adjustment.pairs is not None:
        order[np.argsort(adjustment.pairs, kind="stable")] = np.lexsort((order, adjustment.pairs))
    return order


def outcome_residuals(units: Units) -> Floats:
    """The outcome as numbers, less what is adjusted for: martingale residuals for survival."""
    return units.adjustment.remove(units.outcome.residuals(np.zeros(len(units.x))))


def unit_residuals(x: Floats, adjustment: Adjustment) -> Floats:
    """Adjusted columns of length 1, without those of which nothing is left."""
    residuals = x.astype(float)
    raw = np.einsum("ij,ij->j", residuals, residuals)
    residuals = adjustment.remove(residuals)
    squares = np.einsum("ij,ij->j", residuals, residuals)
    varies = squares > ROUNDING * raw
    residuals /= np.sqrt(np.where(varies, squares, 1))
    return residuals.astype(np.float32).compress(varies, axis=1)
