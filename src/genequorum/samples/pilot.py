"""A pilot reduced to what the forecast needs: each gene's score, and replicates of its noise."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.parallel import map_blocks
from genequorum.outcomes.adjustment import Adjustment
from genequorum.study.units import Units

FEWEST_DF = 8
FEWEST_GENES = 20
MOST_REPLICATES = 256
_FEWEST_CAPPED_REPLICATES = 100
_MOST_REPLICATE_CELLS = 25_000_000
_LARGEST_Z = 4.0  # a correlation of 0.999
_SPREAD_PRIOR_SD = 0.2  # how far one group's variance commonly lies from the pooled one


@dataclass(frozen=True, eq=False)
class Pilot:
    """Scores and noise on one scale, on which each gene's noise has variance 1.

    Attributes
    ----------
    scores
        Each gene's t statistic, corrected for unequal variances.
    replicates
        Replicates × genes, each row distributed as the noise in ``scores``, with the genes'
        correlation. They are independent of ``scores`` where expression is Gaussian.
    inflation, future_inflation
        The variance of z over its textbook value: in these very samples, and in new ones.
    spreads
        The variance of expression within each stratum of the outcome, over the pooled variance.
    """

    scores: Floats
    replicates: Floats
    df: int
    inflation: float
    future_inflation: float
    spreads: Floats

    @classmethod
    def of(cls, units: Units, rng: np.random.Generator) -> "Pilot":
        adjustment, df = units.adjustment, units.adjustment.residual_df
        samples, genes = units.x.shape
        count = min(
            df, MOST_REPLICATES, max(_FEWEST_CAPPED_REPLICATES, _MOST_REPLICATE_CELLS // genes)
        )
        direction = outcome_direction(units)
        contrasts = adjustment.remove(rng.standard_normal((samples, count)))
        contrasts -= np.outer(direction, direction @ contrasts)
        rotation = np.linalg.qr(contrasts)[0].T.astype(np.float32)
        along = direction.astype(np.float32)
        replicates = np.empty((count, genes), np.float32)

        def rotate(block: slice) -> Floats:
            residuals = unit_columns(units.x[:, block], adjustment)
            residuals -= np.outer(along, along @ residuals)
            replicates[:, block] = _normalise(rotation @ _normalise(residuals)) * np.sqrt(count)
            return np.einsum("ij,ij->i", residuals, residuals)

        # Pooled over genes, the sandwich variance is precise even where one gene's is not.
        free = np.maximum(1 - adjustment.leverage - direction**2, 0.05)
        spread = np.sum(map_blocks(rotate, units.x.shape), axis=0, dtype=float) / free
        spread /= np.average(spread, weights=free)
        strata = units.outcome.strata
        spreads = _stratum_spreads(spread, strata)
        inflation = float(direction**2 @ spread)
        z = np.clip(units.association.z / np.sqrt(inflation), -_LARGEST_Z, _LARGEST_Z)
        scores = (np.sinh(z) * np.sqrt(df)).astype(np.float32)
        return cls(
            scores, replicates, df, inflation, float(direction**2 @ spreads[strata]), spreads
        )


def check_pilot(units: Units) -> None:
    df, genes = units.adjustment.residual_df, units.x.shape[1]
    if df < FEWEST_DF:
        raise InputError(
            f"A forecast needs a pilot of at least {units.n + FEWEST_DF - df} with this design, to "
            f"learn how the genes vary; this one has {units.n}. The genes can still be ranked "
            "(rank), or a study planned from assumed effects (scenario)."
        )
    if genes < FEWEST_GENES:
        raise InputError(
            f"A forecast needs at least {FEWEST_GENES} genes, to learn how their effects are "
            f"distributed; there are {genes}. Give the whole expression matrix."
        )


def outcome_direction(units: Units) -> Floats:
    """The unit vector over samples whose product with a gene gives that gene's score."""
    residuals = units.adjustment.remove(units.outcome.residuals(np.zeros(len(units.x))))
    return residuals / np.linalg.norm(residuals)


def unit_columns(x: Floats, adjustment: Adjustment) -> Floats:
    """Adjusted columns of length 1, as a new array."""
    return _normalise(adjustment.remove(x))


def _normalise(columns: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    columns /= np.where(lengths > 0, lengths, 1)
    return columns


def _stratum_spreads(spread: Floats, strata: Ints) -> Floats:
    """Each stratum's mean, shrunk towards 1 by its standard error."""
    counts = np.maximum(np.bincount(strata), 1)
    means = np.bincount(strata, spread) / counts
    errors = np.square(spread - means[strata]).mean() / counts
    return 1 + (means - 1) * _SPREAD_PRIOR_SD**2 / (_SPREAD_PRIOR_SD**2 + errors)
