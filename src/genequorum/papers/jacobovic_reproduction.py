"""Jacobovic's two figures, and the claims that he draws from them."""

from functools import partial

import numpy as np
import pandas as pd

from genequorum import theory
from genequorum.core.arrays import Floats, Ints, Seed
from genequorum.papers.jacobovic import SparseModel, simulate_overlap
from genequorum.papers.reproduction import Comparison, Reproduction
from genequorum.plots.assumptions import plot_z_histogram, plot_z_quantiles
from genequorum.plots.papers import plot_direct_and_approximated
from genequorum.samples.gaussian import gaussian_overlap, gaussian_required, overlap_moments

MODEL = SparseModel(genes=20_000, informative=100)
FIGURE_1_SAMPLES = 59
FIGURE_2_SAMPLES = (600, 800, 1000, 1200)
PUBLISHED_SD_BOUND = 0.042
PUBLISHED_DISCRIMINANT = -0.0085
TARGET = 0.5


def reproduce_jacobovic(*, replicates: int = 1000, rng: Seed = None) -> Reproduction:
    """Run Jacobovic's experiment, and find where each of its curves reaches 50%.

    ``curves`` is the result of ``simulate_overlap`` at the sizes of both figures and at those two,
    with each arm's value in closed form beside it.
    """
    genes, top = MODEL
    effects, counts = np.array([np.arctanh(top**-0.5), 0]), np.array([top, genes - top])
    sigma = float(np.repeat(effects, counts).std())

    def sparse_overlap(n: Ints) -> Floats:
        return overlap_moments(effects, counts, (n - 3.0) ** -0.5, genes, top, "truth")[0]

    candidates = np.arange(FIGURE_2_SAMPLES[0], FIGURE_2_SAMPLES[-1])
    needed = int(candidates[np.argmax(sparse_overlap(candidates) >= TARGET)])
    claimed = gaussian_required(sigma, genes, top, TARGET, "truth")
    assert claimed is not None

    figure_rng, curve_rng = np.random.default_rng(rng).spawn(2)
    z = MODEL.draw_z(FIGURE_1_SAMPLES, figure_rng).astype(float)
    sizes = np.sort([FIGURE_1_SAMPLES, *FIGURE_2_SAMPLES, needed, claimed])
    curves = simulate_overlap(
        sizes, genes=genes, informative=top, replicates=replicates, rng=curve_rng
    ).assign(
        direct_formula=sparse_overlap(sizes),
        approximated_formula=gaussian_overlap(sigma, sizes, genes, top, "truth")[0],
    )
    plotted = curves[curves["n"].isin(FIGURE_2_SAMPLES)]
    at = curves.set_index("n")
    commentary = (
        f"Overlap with the true list, from {replicates:,} replicates and in closed form:\n"
        f"{curves.round(4).to_string(index=False)}\n\n"
        f"The overlap reaches 50% at n = {needed:,} (simulated there: "
        f"{at.loc[needed, 'direct']:.1%}). The Gaussian approximation reaches it at "
        f"n = {claimed:,} (simulated there: {at.loc[claimed, 'approximated']:.1%})."
    )
    return Reproduction(
        "Jacobovic: Are thousands of samples really needed to generate robust gene-list for "
        "prediction of cancer outcome?",
        pd.DataFrame(_claims(z, plotted, replicates, claimed / needed)),
        curves,
        {
            "figure1_histogram": partial(plot_z_histogram, z),
            "figure1_qq": partial(plot_z_quantiles, z),
            "figure2": partial(plot_direct_and_approximated, plotted),
        },
        commentary,
    )


def _claims(z: Floats, curves: pd.DataFrame, replicates: int, excess: float) -> list[Comparison]:
    """The paper prints two numbers; its other results are statements about its figures."""
    kurtosis = float(np.mean((z - z.mean()) ** 4) / z.var() ** 2 - 3)
    largest_sd = float(curves[["direct_sd", "approximated_sd"]].to_numpy().max())
    sd_error = PUBLISHED_SD_BOUND / np.sqrt(2 * replicates)
    gap = float((curves["direct"] - curves["approximated"]).min())
    discriminant = theory.independence_discriminant(0.5, 0.9)
    return [
        Comparison(
            "Figure 1",
            f"n = {FIGURE_1_SAMPLES}",
            "excess kurtosis of z",
            "looks Gaussian",
            kurtosis,
            abs(kurtosis) < 0.2,  # too little to bend a Q-Q plot to the eye
        ),
        Comparison(
            "Figure 2",
            "both curves",
            "largest sd",
            f"below {PUBLISHED_SD_BOUND}",
            largest_sd,
            bool(largest_sd < PUBLISHED_SD_BOUND + 2 * sd_error),
        ),
        Comparison("Figure 2", "direct - approximated", "least gap", "above 0", gap, gap > 0),
        Comparison(
            "Section 4.2", "approximated / direct", "n for 50%", "above 1", excess, excess > 1
        ),
        Comparison(
            "Theorem 3.3",
            "(0.5, 0.9)",
            "discriminant",
            str(PUBLISHED_DISCRIMINANT),
            discriminant,
            abs(discriminant - PUBLISHED_DISCRIMINANT) < 1e-4,
        ),
    ]
