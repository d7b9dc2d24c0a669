"""Closed-form models of independent genes: Gaussian effects, and sparse ones."""

from collections.abc import Callable
from functools import partial

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.samples.gaussian import gaussian_overlap, overlap_moments
from genequorum.samples.models import ClosedForm
from genequorum.samples.sampling import normal_quantiles


def gaussian_model(genes: int, sigma_at: Callable[[float], float]) -> ClosedForm:
    return ClosedForm(normal_quantiles(genes), partial(_gaussian_moments, genes), sigma_at)


def sparse_model(genes: int, informative: int, effect_at: Callable[[float], float]) -> ClosedForm:
    pattern = 1.0 * (np.arange(genes) < informative)
    return ClosedForm(pattern, partial(_sparse_moments, genes, informative), effect_at)


def _gaussian_moments(
    genes: int, sigma: float, information: Floats, top: int, against: str
) -> tuple[Floats, Floats]:
    return gaussian_overlap(sigma, information + 3, genes, top, against)


def _sparse_moments(
    genes: int, informative: int, effect: float, information: Floats, top: int, against: str
) -> tuple[Floats, Floats]:
    counts = [genes - informative, informative]
    return overlap_moments([0, effect], counts, 1 / np.sqrt(information), genes, top, against)
