"""Logistic regression on a stack of small designs at once: models × samples × columns."""

from collections.abc import Callable

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats

_MOST_STEPS = 300  # a wild value takes about five steps per order of magnitude
_MOST_HALVINGS = 200
_SETTLED = 1e-6  # the error left after a Newton step is about the square of the step
_ROUNDING = 1e-13


def deviance(eta: Floats, y: Floats) -> Floats:
    """Minus twice the log likelihood of the log odds ``eta``, whose last axis is the samples."""
    return 2 * np.logaddexp(0, (1 - 2 * y) * eta).sum(axis=-1)


def misclassified(probability: Floats, y: Floats) -> Floats:
    """The 0/1 error summed over the last axis; a probability of one half is a coin's toss."""
    return np.heaviside(np.abs(probability - y) - 0.5, 0.5).sum(axis=-1)


def squared_error(probability: Floats, y: Floats) -> Floats:
    """The mean squared error (Brier score) over the last axis."""
    return np.square(probability - y).mean(axis=-1)


def log_odds(designs: Floats, coefficients: Floats) -> Floats:
    return (designs @ coefficients[..., None])[..., 0]


def maximum_likelihood(designs: Floats, y: Floats) -> Floats:
    """Each model's coefficients. No design may separate the classes."""
    return _minimise(designs, y, lambda x, eta, y: deviance(eta, y), newton_step)


def firth(designs: Floats, y: Floats) -> Floats:
    """Firth's bias-reduced coefficients, which are finite even where the classes separate."""
    return _minimise(designs, y, _penalised_deviance, _firth_step)


def newton_step(designs: Floats, eta: Floats, y: Floats) -> Floats:
    """The change in the coefficients that Newton's method proposes for the likelihood."""
    whitening, _ = _whiten(designs, _variances(eta))
    gradient = _residuals(eta, y)[..., None, :] @ designs
    return (gradient @ whitening @ whitening.mT)[..., 0, :]


def _minimise(
    designs: Floats,
    y: Floats,
    loss: Callable[[Floats, Floats, Floats], Floats],
    propose: Callable[[Floats, Floats, Floats], Floats],
) -> Floats:
    """Take the proposed steps from zero, halving those that raise the loss."""
    coefficients = np.zeros((len(designs), designs.shape[-1]))
    active = np.arange(len(designs))
    eta = np.zeros(designs.shape[:-1])
    current = loss(designs, eta, y)
    for _ in range(_MOST_STEPS):
        step = propose(designs, eta, y)
        change = log_odds(designs, step)
        reached = loss(designs, eta + change, y)
        allowed = current + _ROUNDING * (len(y) + np.abs(current))
        for _ in range(_MOST_HALVINGS):
            worse = reached > allowed
            if not worse.any():
                break
            step[worse] /= 2
            change[worse] /= 2
            reached[worse] = loss(designs[worse], eta[worse] + change[worse], y)
        coefficients[active] += step
        # The loss is no test of convergence: it stalls while a wild value loses its leverage.
        moving = (np.abs(change) > _SETTLED * (1 + np.abs(eta))).any(axis=-1)
        if not moving.any():
            break
        active, designs, current = active[moving], designs[moving], reached[moving]
        eta = (eta + change)[moving]
    return coefficients


def _variances(eta: Floats) -> Floats:
    odds = np.exp(-np.abs(eta))
    return odds / (1 + odds) ** 2


def _residuals(eta: Floats, y: Floats) -> Floats:
    signs = 2 * y - 1
    return signs * special.expit(-signs * eta)


def _whiten(designs: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """A matrix that turns the information into the identity, and the log of its determinant."""
    information = (designs.mT * variances[..., None, :]) @ designs
    sizes = np.sqrt(np.maximum(information.diagonal(axis1=-2, axis2=-1), 1e-200))
    values, vectors = np.linalg.eigh(information / sizes[..., None] / sizes[..., None, :])
    values = np.maximum(values, 1e-15)
    whitening = vectors / sizes[..., None] / np.sqrt(values)[..., None, :]
    return whitening, (np.log(values) + 2 * np.log(sizes)).sum(axis=-1)


def _penalised_deviance(designs: Floats, eta: Floats, y: Floats) -> Floats:
    return deviance(eta, y) - _whiten(designs, _variances(eta))[1]


def _firth_step(designs: Floats, eta: Floats, y: Floats) -> Floats:
    """Newton's step with the penalty's own curvature, without which separated fits crawl."""
    variances = _variances(eta)
    whitening, _ = _whiten(designs, variances)
    white = designs @ whitening
    weighted = white.mT * variances[..., None, :]
    leverage = (weighted * white.mT).sum(axis=-2)
    skew = -np.tanh(eta / 2)
    gradient = (_residuals(eta, y) + leverage * skew / 2)[..., None, :] @ white
    curvature = (weighted - white.mT * (leverage * (0.5 - 3 * variances))[..., None, :]) @ white
    for column in range(white.shape[-1]):
        third = (weighted * (skew * white[..., column])[..., None, :]) @ white
        curvature += third @ third / 2
    values, vectors = np.linalg.eigh(curvature)
    # The penalty is not convex everywhere; a positive curvature keeps the step downhill.
    along = gradient @ vectors / np.maximum(np.abs(values), 0.01)[..., None, :]
    return (along @ vectors.mT @ whitening.mT)[..., 0, :]
