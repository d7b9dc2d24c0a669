"""One logistic regression per gene, on bare arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.parallel import map_blocks
from genequorum.panel import logistic

_BLOCK_CELLS = 2**17
_QUICK_STEPS = 12
_RESOLVED = 1e-4  # the least share of a gene's spread that must still inform its slope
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
    blocks = map_blocks(
        lambda genes: _fit_block(x[:, genes], order, y[order]), x.shape, _BLOCK_CELLS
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


def _fit_block(given: Floats, order: Ints, y: Floats) -> SingleGeneFits:
    """``order`` puts the controls first, as they are in ``y``."""
    x = given[order].astype(float, order="C", copy=False)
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
    x -= centre
    x *= 1 / span
    intercept, slope, settled = _quick_newton(x, y, constant | separated)

    for hard, solve in ((~settled, logistic.maximum_likelihood), (separated, logistic.firth)):
        if hard.any():
            # A wild value drags the mean so far that the other samples lose their digits.
            raw = given[:, hard][order].astype(float)
            centre[hard] = np.median(raw, axis=0)
            x[:, hard] = column = (raw - centre[hard]) / span[hard]
            designs = np.stack([np.ones_like(column.T), column.T], axis=-1)
            intercept[hard], slope[hard] = solve(designs, y).T

    deviance, errors = _assess(x, intercept, slope, len(controls))
    if separated.any():
        raw = given[:, separated][order].astype(float)
        limit = Steps.fit(raw, y).probability(raw).T
        deviance[separated] = np.abs(2 * np.log(np.where(y == 1, limit, 1 - limit)).sum(axis=1))
        errors[separated] = logistic.misclassified(limit, y)
    slope /= span
    return SingleGeneFits(deviance, errors, intercept - slope * centre, slope, separated)


def _quick_newton(x: Floats, y: Floats, skipped: Bools) -> tuple[Floats, Floats, Bools]:
    """Unguarded Newton steps on centred columns within ±1, and which genes they settle.

    The likelihood is concave, so a gene whose steps vanish is at its maximum. Single precision is
    enough to find it: an error in the coefficients enters the deviance only as its square.
    """
    n, share = len(y), float(y.mean())
    signs, ones = (2 * y - 1).astype(np.float32), np.ones(n, np.float32)
    # One allocation, since fresh pages for each temporary would cost more than the arithmetic.
    work = np.empty((3, x.size), np.float32)
    work[0] = x.ravel()
    x = work[0].reshape(x.shape)
    target, squares = signs @ x, np.einsum("ij,ij->j", x, x)
    settled = skipped.copy()
    active: Ints = np.arange(x.shape[1])
    intercept, slope = np.full(x.shape[1], special.logit(share)), np.zeros(x.shape[1])
    # Genes that diverge overflow or divide by zero; they are left unsettled.
    with np.errstate(all="ignore"):
        # Start from the linear discriminant, which is near the answer for normal genes.
        difference = target / (2 * n * share * (1 - share))
        b = difference * n / (squares - difference * target / 2)
        a = float(special.logit(share)) - b * difference * (0.5 - share)
        for _ in range(_QUICK_STEPS):
            fitted, weighted = (spare[: x.size].reshape(x.shape) for spare in work[1:])
            np.multiply(x, b / 2, out=fitted)
            fitted += a / 2
            np.tanh(fitted, out=fitted)  # 2p - 1, whose square is 1 - 4p(1 - p)
            np.multiply(fitted, x, out=weighted)
            by_a, by_b = signs.sum() - ones @ fitted, target - ones @ weighted
            aa = n - np.einsum("ij,ij->j", fitted, fitted)
            ab = -np.einsum("ij,ij->j", fitted, weighted)
            bb = squares - np.einsum("ij,ij->j", weighted, weighted)
            determinant = (aa * bb - ab**2) / 2
            step_a = (bb * by_a - ab * by_b) / determinant
            step_b = (aa * by_b - ab * by_a) / determinant
            a, b = a + step_a, b + step_b
            done = (np.abs(step_a) + np.abs(step_b) < _SETTLED) & ~settled[active]
            done &= 2 * determinant > _RESOLVED * aa * squares
            found = active[done]
            intercept[found], slope[found], settled[found] = a[done], b[done], True
            left = np.flatnonzero(~settled[active])
            if not left.size:
                break
            if left.size < 0.7 * active.size:
                x, active = x.take(left, axis=1), active[left]
                a, b, target, squares = a[left], b[left], target[left], squares[left]
    return intercept, slope, settled


def _assess(x: Floats, intercept: Floats, slope: Floats, controls: int) -> tuple[Floats, Floats]:
    """Each gene's deviance and 0/1 error. Overwrites ``x``."""
    x *= slope
    x += intercept
    x[controls:] *= -1  # now the log odds of the wrong class
    errors = ((x > 0).sum(axis=0, dtype=np.int32) + (x >= 0).sum(axis=0, dtype=np.int32)) / 2
    return 2 * np.log1p(np.exp(x, out=x), out=x).sum(axis=0), errors
