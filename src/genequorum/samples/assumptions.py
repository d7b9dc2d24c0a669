"""Whether a study meets the three assumptions of the Gaussian model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from genequorum.core.arrays import Floats, Seed
from genequorum.core.errors import InputError, name_some
from genequorum.core.parallel import one_blas_thread
from genequorum.plots.assumptions import plot_z_histogram, plot_z_quantiles
from genequorum.ranking.lists import check_top
from genequorum.samples.assumption_effects import check_effects, resample_noise
from genequorum.samples.assumption_independence import check_independence
from genequorum.samples.assumption_variance import check_variance
from genequorum.samples.assumption_verdicts import Check
from genequorum.study.study import Study, expect_study

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Assumptions:
    """A `Check` for each assumption. Iterate over it, or index it: ``result["2.1"]``.

    Attributes
    ----------
    effective_genes
        How many independent genes would make the spread of z as steady as it is.
    z
        Each gene's score, as ``rank_genes`` gives it but in the study's order.
    """

    checks: tuple[Check, ...]
    effective_genes: float
    z: Floats

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def __getitem__(self, key: int | str) -> Check:
        if isinstance(key, int):
            return self.checks[key]
        by_number = {check.number: check for check in self}
        if key not in by_number:
            raise InputError(f"There is no assumption {key!r}; choose from {name_some(by_number)}.")
        return by_number[key]

    def plot_histogram(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the histogram of z, as in Jacobovic's Figure 1."""
        return plot_z_histogram(self.z, ax)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the normal Q-Q plot of z, as in Jacobovic's Figure 1."""
        return plot_z_quantiles(self.z, ax)

    def to_dict(self) -> dict[str, Any]:
        return {
            "checks": [check.to_dict() for check in self],
            "genes": len(self.z),
            "effective_genes": self.effective_genes,
        }

    def __repr__(self) -> str:
        return "\n".join(str(check) for check in self)


def check_assumptions(study: Study, *, top: int = 50, rng: Seed = None) -> Assumptions:
    """Test the assumptions behind the published Gaussian model of list overlap.

    They are that true effects are Gaussian (2.1), that noise is independent between genes (2.2)
    and that its variance is 1/(n - 3) (2.3). Each test is calibrated by resampling subjects, since
    genes are not independent. "Violated" means a departure that is both significant and large
    enough to matter. "No violation found" means none, from a test with at least 80% power against
    a clear one. Anything else is "too few samples to tell".

    Parameters
    ----------
    top
        The list length for which the effect on the Gaussian answer is worked out.
    """
    expect_study(study)
    units = study.units
    check_top(top, units.x.shape[1])
    if not units.association.z.any():
        raise InputError(
            "No gene varies with the outcome once the covariates are removed. Drop some."
        )
    effects_rng, independence_rng, variance_rng = np.random.default_rng(rng).spawn(3)
    with one_blas_thread():
        noise = resample_noise(units, effects_rng)
        independence = check_independence(units, noise, top, independence_rng)
        checks = (
            check_effects(units, noise, effects_rng),
            independence,
            check_variance(units, top, variance_rng),
        )
    return Assumptions(checks, independence.statistic, units.association.z)
