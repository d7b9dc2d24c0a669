"""A scale on which the noise of a t statistic has variance 1, however strong the gene."""

import numpy as np

from genequorum.core.arrays import Floats

_LAST_BY_CHANCE = 4.0  # a normal deviate beyond which a gene is taken to have an effect


def _steady(t: Floats, df: float) -> Floats:
    """The transform that stabilises the variance of a noncentral t."""
    root = float(np.sqrt(2 * df))
    return root * np.arcsinh(t / root)


def _unsteady(value: Floats, df: float) -> Floats:
    root = float(np.sqrt(2 * df))
    return root * np.sinh(value / root)


def to_deviate(t: Floats, df: float) -> Floats:
    """Wallace's normal deviate, which matches t's tails; beyond chance, it follows ``_steady``."""
    size = np.abs(t)
    edge = _from_wallace(np.array(_LAST_BY_CHANCE), df)
    deviates = _wallace_factor(df) * np.sqrt(np.log1p(size * size / float(df)))
    strong = size > edge
    deviates[strong] = _LAST_BY_CHANCE + _steady(size[strong], df) - _steady(edge, df)
    return np.copysign(deviates, t)


def from_deviate(deviates: Floats, df: float) -> Floats:
    size = np.abs(deviates)
    t = _from_wallace(np.minimum(size, _LAST_BY_CHANCE), df)
    strong = size > _LAST_BY_CHANCE
    t[strong] = _unsteady(_steady(t[strong], df) + size[strong] - _LAST_BY_CHANCE, df)
    return np.copysign(t, deviates)


def _wallace_factor(df: float) -> float:
    return float((8 * df + 1) / (8 * df + 3) * np.sqrt(df))


def _from_wallace(size: Floats, df: float) -> Floats:
    return np.sqrt(float(df) * np.expm1(np.square(size / _wallace_factor(df))))
