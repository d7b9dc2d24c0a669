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


def check_scale(scale: str) -> None:
    if scale not in ("auto", *SCALES):
        raise InputError(f"scale must be one of {name_some(['auto', *SCALES], 9)}; got {scale!r}.")


def detect_scale(values: Floats) -> str:
    """Judge by quantiles of the whole matrix, which no one gene or value can move."""
    block = probe(Selection(values), 2**18)
    known = block[~np.isnan(block)]
    low, middle, upper, high = np.quantile(known, [0.01, 0.5, 0.9, 0.99])
    negative = float(np.mean(known < 0))
    positive = known[known > 0]
    if negative < 0.001 and len(positive):
        # Estimated counts are whole wherever reads map to one gene only.
        whole = np.mean(positive[positive < 2**16] % 1 == 0) if positive.min() < 2**16 else 0
        top = float(np.quantile(positive, 0.99))
        if whole > 0.4 and top > 10 and (whole > 0.99 or high > 2 * LOGGED_BELOW):
            return "counts"
        if high > 2 * LOGGED_BELOW:
            return "counts" if _varies_in_depth(values, positive) else "unlogged"
        # Small units, as in FPKM of rare transcripts or plain ratios: logs have no such tail.
        if high > 4 * max(upper, middle) or (top > LOGGED_BELOW and top > 4 * np.median(positive)):
            return "unlogged" if top > 20 else "log"
        return "log"
    if high > 2 * LOGGED_BELOW and high > -3 * low and middle > 0:
        return "unlogged"
    return "ranks" if negative > 0.25 and _has_long_tails(block) else "log"


def _varies_in_depth(values: Floats, positive: Floats) -> bool:
    """Whether fractional values total as differently as libraries do, which TPM never does."""
    if positive.min() > 2:
        return False
    totals = np.array([np.nansum(row) for row in values[:: max(len(values) // 200, 1)]])
    low, middle, high = np.quantile(totals, [0.1, 0.5, 0.9])
    return bool(middle > 2e6 and high > 1.8 * low)


def _has_long_tails(block: Floats) -> bool:
    """Whether genes are centred, and typically skewed as unlogged values are."""
    centred = block - np.nanmean(block, axis=0, dtype=float)
    spread = np.sqrt(np.nanmean(centred**2, axis=0))
    varies = spread > 0
    if not varies.any():
        return False
    skewness = np.nanmean((centred[:, varies] / spread[varies]) ** 3, axis=0)
    off_centre = np.abs(np.nanmedian(block[:, varies], axis=0)) / spread[varies]
    return bool(np.median(skewness) > 0.8 and np.median(off_centre) < 1)
