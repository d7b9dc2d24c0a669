"""How arbitrary a panel's genes are: how often each is chosen, and what could replace it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from genequorum.core.arrays import Ints
from genequorum.core.columns import standardised
from genequorum.core.parallel import map_blocks
from genequorum.panel.training import Model, Training

_MOST_STAND_INS, _MOST_TRIED = 5, 20
_LEAST_CORRELATION = 0.7
_WORSE_FIT = 3.84  # in deviance: chi-squared's 5% point
_LOST_SHARE = 0.25  # of what a gene adds: part of its lead is the luck that got it chosen
_STABLE, _UNSTABLE = 0.75, 0.5


@dataclass(frozen=True)
class Stability:
    """``overlap`` is the mean share of genes that the panels of two folds have in common."""

    overlap: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def measure_stability(panels: list[Ints]) -> Stability:
    sets = [set(panel.tolist()) for panel in panels]
    shares = [2 * len(a & b) / max(len(a) + len(b), 1) for a, b in combinations(sets, 2)]
    overlap = float(np.mean(shares))
    if overlap >= _STABLE:
        reading = "The choice of genes is stable within this study"
    elif overlap >= _UNSTABLE:
        reading = "The choice of genes is partly arbitrary"
    else:
        reading = "The choice of genes is largely arbitrary, however well the panel predicts"
    return Stability(
        overlap,
        f"{reading}: the panels of two folds share {overlap:.0%} of their genes. Folds have many "
        "samples in common, so expect less from an independent study.",
    )


def find_stand_ins(training: Training, model: Model) -> list[Ints]:
    """For each panel gene, the genes that track it closely and fit about as well in its place."""
    own = training.x[:, model.genes].astype(float)
    unit = standardised(own)
    blocks = map_blocks(lambda genes: unit.T @ standardised(training.x[:, genes]), training.x.shape)
    eta = model.predict(own, training.covariates)
    deviance = training.outcome.profile_deviance
    own_fit = deviance(eta)
    found: list[Ints] = []
    for i, weight in enumerate(model.coefficients * np.linalg.norm(own - own.mean(axis=0), axis=0)):
        correlations = np.concatenate([block[i] for block in blocks])
        correlations[model.genes] = 0
        close = np.flatnonzero(np.abs(correlations) >= _LEAST_CORRELATION)
        close = close[np.argsort(-np.abs(correlations[close]), kind="stable")[:_MOST_TRIED]]
        swaps = standardised(training.x[:, close]) * np.sign(correlations[close])
        without = eta - weight * unit[:, i]
        allowed = max(
            _WORSE_FIT * training.replication, _LOST_SHARE * (deviance(without) - own_fit)
        )
        losses = np.array([deviance(without + weight * swap) - own_fit for swap in swaps.T])
        found.append(close[losses <= allowed][:_MOST_STAND_INS])
    return found
