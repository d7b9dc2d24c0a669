"""Assumption 2.2: the noise in z is independent between genes.

Two genes' noise correlates as their residuals do (Jacobovic's equation 3, for modest effects).
The sum of all squared correlations comes from the samples × samples matrix of inner products, so
no genes × genes matrix is needed.
"""

from functools import partial

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_blocks
from genequorum.outcomes.adjustment import Adjustment
from genequorum.plots.assumptions import plot_gene_correlations
from genequorum.samples.assumption_effects import Noise
from genequorum.samples.assumption_verdicts import (
    NOT_FOUND,
    VIOLATED,
    Check,
    decide,
    gaussian_answer,
    outcome_residuals,
    subjects_of,
    unit_residuals,
)
from genequorum.study.units import Units

LEVEL = 0.01
HARMLESS_INFLATION = 1.25
CLEAR_INFLATION = 2.0  # the departure that the test must be able to see
_MOST_SAMPLES = 250  # enough for a few per cent of error, at a cost that grows with their square
_PLOTTED_GENES = 200
_BLOCK_CELLS = 2**20


def check_independence(units: Units, noise: Noise, top: int, rng: np.random.Generator) -> Check:
    subjects = subjects_of(units.adjustment)
    chosen = rng.permutation(units.n)[: max(_MOST_SAMPLES * units.n // len(subjects), 2)]
    rows = np.flatnonzero(np.isin(subjects, chosen))
    # Genes that share an effect correlate through the outcome, which is signal and not noise.
    covariates = np.column_stack([units.adjustment.covariates, outcome_residuals(units)])
    adjustment = Adjustment(covariates, units.adjustment.pairs).take(rows)

    inflation, error = _inflation(units.x, rows, adjustment)
    genes = len(noise.z)
    effective = float(np.clip(genes / inflation, 1, genes))
    df = len(chosen) - 1
    p = float(special.stdtr(df, np.log(HARMLESS_INFLATION / inflation) / error))
    reach = np.log(CLEAR_INFLATION / HARMLESS_INFLATION) / error
    power = float(special.stdtr(df, reach + special.stdtrit(df, LEVEL)))
    verdict = decide(p <= LEVEL, power, units.adjustment)

    counted = (
        f"the {genes:,} genes act like about {float(f'{effective:.2g}'):,.0f} independent ones"
    )
    if verdict == VIOLATED:
        sentence = f"Genes rise and fall together: {counted}."
        consequence = _swing(noise, top)
    elif verdict == NOT_FOUND:
        sentence = f"The {genes:,} genes correlate little or no more than chance makes them."
        consequence = "Their noise averages out, as the Gaussian model assumes."
    else:
        sentence = f"By a rough estimate {counted}, but the samples cannot show it either way."
        consequence = "If genes are correlated, the Gaussian answer swings from pilot to pilot."

    plotted = rng.permutation(units.x.shape[1])[:_PLOTTED_GENES]
    residuals = unit_residuals(units.x[np.ix_(rows, plotted)], adjustment)
    correlations = (residuals.T @ residuals)[np.triu_indices(residuals.shape[1], 1)]
    return Check(
        "2.2",
        "Independent noise",
        verdict,
        effective,
        "effective number of genes",
        p,
        power,
        sentence,
        consequence,
        partial(plot_gene_correlations, correlations, adjustment.residual_df + 1),
    )


def _inflation(x: Floats, rows: Ints, adjustment: Adjustment) -> tuple[float, float]:
    """The mean over genes of Σρ² with all genes, itself included, and the error of its log.

    Independent genes give inner products P·D·P, where P makes residuals and the diagonal D holds
    each sample's variance. What no such matrix explains is correlation between genes, plus a
    chance part from each gene alone, which is the unit. The error is a jackknife over subjects.
    """
    projector = adjustment.remove(np.eye(len(rows)))
    to_variances = np.linalg.pinv(projector**2, rcond=1e-6, hermitian=True)

    def products(genes: slice) -> tuple[Floats, float]:
        residuals = unit_residuals(x[rows, genes], adjustment)
        squares = np.square(residuals)
        explained = np.sum(to_variances * (squares @ squares.T))
        return residuals @ residuals.T, residuals.shape[1] - explained

    blocks = map_blocks(products, (len(rows), x.shape[1]), _BLOCK_CELLS)
    inner = np.sum([block for block, _ in blocks], axis=0, dtype=float)
    alone = sum(part for _, part in blocks)
    unexplained = inner - (projector * (to_variances @ inner.diagonal())) @ projector
    by_subject = np.bincount(subjects_of(adjustment), np.square(unexplained).sum(axis=1))
    if min(alone, by_subject.sum()) < 1e-4 * x.shape[1]:  # the samples leave nothing to measure
        return 1.0, np.inf
    error = 2 * by_subject.std(ddof=1) / by_subject.mean() / np.sqrt(len(by_subject))
    return float(by_subject.sum() / alone), max(float(error), 2 / (adjustment.residual_df + 1))


def _swing(noise: Noise, top: int) -> str:
    added = np.quantile(noise.variances + 2 * noise.covariances, [0.05, 0.95])
    spreads = np.sqrt(np.maximum(noise.z.var() - added, 0))
    fewest, most = (gaussian_answer(spread, len(noise.z), top) for spread in spreads)
    text = (
        "Their noise does not average out, so the Gaussian model can take it for signal, and lists "
        "vary more between studies than it says."
    )
    if fewest == most:
        return text
    return (
        f"{text} Allowing for that, its answer for sharing half of a top-{top} list "
        f"with a replicate could be anything from {fewest} to {most}."
    )
