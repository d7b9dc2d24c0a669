"""The scales that values come on, and how to tell them apart."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.study.counts import Counts
from genequorum.study.ranks import Ranks
from genequorum.study.rescalings import LOGGED_BELOW, Logged, Rescaling, Unlogged
from genequorum.study.selection import Selection, probe

SCALES: dict[str, type[Rescaling]] = {
    "counts": Counts,
    "unlogged": Unlogged,
    "log": Logged,
    "ranks": Ranks,
    "as-is": Rescaling,
}
_FEWEST_GENES = 10  # fewer say little of a matrix, and their total is no library size
_HIGHEST_CALL = 3  # genotypes and staining scores go no higher


def check_scale(scale: str) -> None:
    if scale not in ("auto", *SCALES):
        raise InputError(f"scale must be one of {name_some(['auto', *SCALES], 9)}; got {scale!r}.")


def detect_scale(values: Floats) -> str:
    """Judge by quantiles of the whole matrix, which no one gene or value can move."""
    block = probe(Selection(values), 2**18)
    # In a small matrix, a stray column of ages or ids would hold the upper quantiles.
    by_level = np.argsort(np.nanmean(block, axis=0, dtype=float), kind="stable")
    block = block[:, by_level[: len(by_level) - min(len(by_level) // _FEWEST_GENES, 2)]]
    known = block[~np.isnan(block)]
    low, lower, middle, upper, high = np.quantile(known, [0.01, 0.1, 0.5, 0.9, 0.99])
    negative = float(np.mean(known < 0))
    positive = known[known > 0]
    large = high > 2 * LOGGED_BELOW
    if negative >= 0.001 or not len(positive):
        lopsided = high > -3 * low or upper - middle > 1.8 * (middle - lower)
        if large and lopsided and middle > 0:
            return "unlogged"
        return "ranks" if negative > 0.25 and _has_long_tails(block) else "log"
    # Estimated counts are whole wherever reads map to one gene only.
    whole = np.mean(positive[positive < 2**16] % 1 == 0) if positive.min() < 2**16 else 0
    top = float(np.quantile(positive, 0.99))
    if large:
        counts = whole > 0.4 or _varies_in_depth(values, positive)
    else:
        counts = whole > 0.99 and top > _HIGHEST_CALL and _scatters_like_counts(block)
    if counts:
        return "counts" if values.shape[1] >= _FEWEST_GENES else "unlogged"
    # Small units, as in FPKM of rare transcripts or plain ratios: logs have no such tail.
    tailed = high > 4 * max(upper, middle) or (top > LOGGED_BELOW and top > 4 * np.median(positive))
    unlogged = large or (tailed and top > 20) or (top > 1 and _is_lognormal(block, top))
    return "unlogged" if unlogged else "log"


def _scatters_like_counts(block: Floats) -> bool:
    """Whether genes' variances reach their means, as those of grades and rounded logs do not."""
    means, variances = np.nanmean(block, axis=0), np.nanvar(block, axis=0)
    varies = (variances > 0) & (means > 0)
    return bool(varies.any() and np.median(variances[varies] / means[varies]) > 0.6)


def _is_lognormal(block: Floats, top: float) -> bool:
    """Whether the highest genes, which come last, are skewed. Low ones are so even as logs."""
    highest = block[:, -max(block.shape[1] // 10, 20) :]
    highest = highest[:, ~(highest <= 0).any(axis=0)]
    if highest.shape[1] < _FEWEST_GENES or np.nanmedian(highest) < 0.8:
        return False
    skewness = _typical_skewness(highest)
    symmetric = abs(_typical_skewness(np.log(highest))) < skewness / 3
    return skewness > 0.7 and (symmetric or top > LOGGED_BELOW)


def _varies_in_depth(values: Floats, positive: Floats) -> bool:
    """Whether fractional values total as differently as libraries do, which TPM never does."""
    if positive.min() > 2:
        return False
    totals = np.array([np.nansum(row) for row in values[:: max(len(values) // 200, 1)]])
    low, middle, high = np.quantile(totals, [0.1, 0.5, 0.9])
    return bool(middle > 2e6 and high > 1.8 * low)


def _has_long_tails(block: Floats) -> bool:
    """Whether genes are centred, and typically skewed as unlogged values are."""
    if _typical_skewness(block) <= 0.8:
        return False
    spread = np.nanstd(block, axis=0, dtype=float)
    off_centre = np.abs(np.nanmedian(block[:, spread > 0], axis=0)) / spread[spread > 0]
    return bool(np.median(off_centre) < 1)


def _typical_skewness(block: Floats) -> float:
    centred = block - np.nanmean(block, axis=0, dtype=float)
    spread = np.sqrt(np.nanmean(centred**2, axis=0))
    if not spread.any():
        return 0
    return float(np.median(np.nanmean((centred[:, spread > 0] / spread[spread > 0]) ** 3, axis=0)))
