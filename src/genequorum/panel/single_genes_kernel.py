"""One logistic regression per gene, on bare arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from genequorum.core.arrays import Bools, Floats
from genequorum.core.errors import InputError
from genequorum.core.parallel import map_blocks
from genequorum.panel import logistic

_BLOCK_CELLS = 2**16
_QUICK_STEPS = 12
_SETTLED = 2e-3  # a step in the log odds that leaves an error of about 1e-6


class SingleGeneFits(NamedTuple):
    """Per gene. Where it separates, the coefficients are Firth's and the rest is the limit."""

    deviance: Floats
    errors: Floats
    intercept: Floats
    slope: Floats
    separated: Bools


def fit_each_gene(x: Floats, y: Floats) -> SingleGeneFits:
    """Regress ``y`` (0 or 1, both present) on each column of a samples × genes matrix."""
    order = np.argsort(y, kind="stable")
    sorted_y = y[order]
    blocks = map_blocks(
        lambda genes: _fit_block(x[order, genes].astype(float, order="C", copy=False), sorted_y),
        x.shape,
        _BLOCK_CELLS,
    )
    return SingleGeneFits(*(np.concatenate(parts) for parts in zip(*blocks, strict=True)))


class Steps(NamedTuple):
    """What maximum likelihood tends to for genes that separate: a step in the middle of the gap."""

    direction: Floats
    position: Floats
    share: Floats
    """Of cases, among the training samples that tie on the step."""

    @classmethod
    def fit(cls, x: Floats, y: Floats) -> "Steps":
        direction = np.where(x[y == 1].min(axis=0) >= x[y == 0].max(axis=0), 1.0, -1.0)
        rising = direction * x
        position = (rising[y == 1].min(axis=0) + rising[y == 0].max(axis=0)) / 2
        tied = rising == position
        count = tied.sum(axis=0)
        return cls(direction, position, np.where(count > 0, y @ tied / np.maximum(count, 1), 0.5))

    def probability(self, x: Floats) -> Floats:
        return np.heaviside(self.direction * x - self.position, self.share)


def _fit_block(x: Floats, y: Floats) -> SingleGeneFits:
    """Fit genes whose controls come first."""
    controls, cases = np.split(x, [int(len(y) - y.sum())])
    low_control, high_control = controls.min(axis=0), controls.max(axis=0)
    low_case, high_case = cases.min(axis=0), cases.max(axis=0)
    low, high = np.minimum(low_control, low_case), np.maximum(high_control, high_case)
    if not np.isfinite([low, high]).all():
        raise InputError(
            "The expression has missing or infinite values. Fill them in first, or pass a Study, "
            "which does so."
        )
    constant = low == high
    separated = ~constant & ((low_case >= high_control) | (low_control >= high_case))
    span = np.where(constant, np.inf, high - low)

    centre = x.mean(axis=0)
    scaled = x - centre
    scaled *= 1 / span
    intercept, slope, settled = _quick_newton(scaled, y, constant | separated)

    for hard, solve in ((~settled, logistic.maximum_likelihood), (separated, logistic.firth)):
        if hard.any():
            # A wild value drags the mean so far that the other samples lose their digits.
            centre[hard] = np.median(x[:, hard], axis=0)
            scaled[:, hard] = column = (x[:, hard] - centre[hard]) / span[hard]
            designs = np.stack([np.ones_like(column.T), column.T], axis=-1)
            intercept[hard], slope[hard] = solve(designs, y).T

    deviance, errors = _assess(scaled, intercept, slope, len(controls))
    if separated.any():
        limit = Steps.fit(x[:, separated], y).probability(x[:, separated]).T
        deviance[separated] = np.abs(2 * np.log(np.where(y == 1, limit, 1 - limit)).sum(axis=1))
        errors[separated] = logistic.misclassified(limit, y)
    slope /= span
    return SingleGeneFits(deviance, errors, intercept - slope * centre, slope, separated)


def _quick_newton(x: Floats, y: Floats, skipped: Bools) -> tuple[Floats, Floats, Bools]:
    """Unguarded Newton steps on centred columns within ±1, and which genes they settle.

    The likelihood is concave, so a gene whose steps vanish is at its maximum.
    """
    n, share = len(y), y.mean()
    signs, ones = 2 * y - 1, np.ones(n)
    target, squares = signs @ x, np.einsum("ij,ij->j", x, x)
    settled, active = skipped.copy(), np.arange(x.shape[1])
    intercept, slope = np.full(x.shape[1], special.logit(share)), np.zeros(x.shape[1])
    # Genes that diverge overflow or divide by zero; they are left unsettled.
    with np.errstate(all="ignore"):
        # Start from the linear discriminant, which is near the answer for normal genes.
        difference = target / (2 * n * share * (1 - share))
        b = difference * n / (squares - difference * target / 2)
        a = intercept - b * difference * (0.5 - share)
        for _ in range(_QUICK_STEPS):
            fitted = x * (b / 2)
            fitted += a / 2
            np.tanh(fitted, out=fitted)  # 2p - 1, whose square is 1 - 4p(1 - p)
            weighted = fitted * x
            by_a, by_b = signs.sum() - ones @ fitted, target - ones @ weighted
            aa = n - np.einsum("ij,ij->j", fitted, fitted)
            ab = -np.einsum("ij,ij->j", fitted, weighted)
            bb = squares - np.einsum("ij,ij->j", weighted, weighted)
            determinant = (aa * bb - ab**2) / 2
            step_a = (bb * by_a - ab * by_b) / determinant
            step_b = (aa * by_b - ab * by_a) / determinant
            a, b = a + step_a, b + step_b
            done = (np.abs(step_a) + np.abs(step_b) < _SETTLED) & ~settled[active]
            done &= determinant > 1e-9 * n * squares
            found = active[done]
            intercept[found], slope[found], settled[found] = a[done], b[done], True
            left = np.flatnonzero(~settled[active])
            if not left.size:
                break
            if left.size < 0.7 * active.size:
                x = x.take(left, axis=1)
                active, a, b, target, squares = (v[left] for v in (active, a, b, target, squares))
    return intercept, slope, settled


def _assess(x: Floats, intercept: Floats, slope: Floats, controls: int) -> tuple[Floats, Floats]:
    """Each gene's deviance and 0/1 error. Overwrites ``x``."""
    x *= slope
    x += intercept
    x[controls:] *= -1  # now the log odds of the wrong class
    errors = ((x > 0).sum(axis=0, dtype=np.int32) + (x >= 0).sum(axis=0, dtype=np.int32)) / 2
    return 2 * np.log1p(np.exp(x, out=x), out=x).sum(axis=0), errors
