"""Li and Yang's two steps: screen single genes, then add and drop them by a criterion."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.panel import criteria
from genequorum.panel.ridge import fit_ridge
from genequorum.panel.training import Model, Training

CRITERIA = ("aic", "bic", "ebic")
_LARGEST_POOL = 500
_FITTED_ADDITIONS, _FITTED_DROPS = 10, 3  # the moves that score and Wald tests rank first
_RIDGE = 1e-4  # keeps coefficients finite under separation, and changes little else


@dataclass(frozen=True, eq=False)
class _Fit:
    members: list[int]
    coefficients: Floats
    criterion: float


class StepwisePath:
    """The stepwise panel, its genes in order of entry. It has at least one gene."""

    def __init__(self, training: Training, limit: int, criterion: str) -> None:
        self._training, self._criterion = training, criterion
        self._subjects = len(np.unique(training.subjects))
        z = training.outcome.associate(training.x, training.adjustment).z
        self._pool = np.argsort(-np.abs(z), kind="stable")[: min(self._subjects - 1, _LARGEST_POOL)]
        values = training.x[:, self._pool].astype(float)
        self._spreads = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
        self._columns = (values - values.mean(axis=0)) / self._spreads
        # A saturated model has no residual to judge it by.
        limit = max(min(limit, self._subjects - training.base.shape[1] - 2), 1)

        current = _Fit([], training.base_fit, np.inf)
        while moves := self._moves(current, limit):
            best = min(moves, key=lambda fit: fit.criterion)
            if best.criterion >= current.criterion - 1e-6:
                break
            current = best
        self._members = current.members
        self.size = len(current.members)

    def model(self, size: int) -> Model:
        members = self._members[:size]
        fitted = self._training.fit_beside_base(self._columns[:, members], _RIDGE)
        on_base, on_genes = np.split(fitted, [-len(members)])
        return self._training.model(self._pool[members], on_genes / self._spreads[members], on_base)

    def _moves(self, current: _Fit, limit: int) -> list[_Fit]:
        outcome, members = self._training.outcome, current.members
        design, penalty = self._design(members)
        eta, used = design @ current.coefficients, design.shape[1]
        information = outcome.information(np.hstack([design, self._columns]), eta)
        inverse = np.linalg.inv(information[:used, :used] + np.diag(penalty))
        shared = information[:used, used:]
        variances = information.diagonal()[used:] - (shared * (inverse @ shared)).sum(axis=0)
        scores = (outcome.residuals(eta) @ self._columns) ** 2 / (np.abs(variances) + _RIDGE)
        moves = []
        if len(members) < limit:
            outside = [int(i) for i in np.argsort(-scores, kind="stable") if i not in members]
            start = np.append(current.coefficients, 0)
            moves += [self._fit([*members, i], start) for i in outside[:_FITTED_ADDITIONS]]
        if len(members) > 2:
            first = used - len(members)
            walds = (current.coefficients**2 / inverse.diagonal())[first:]
            for i in np.argsort(walds, kind="stable")[:_FITTED_DROPS]:
                moves.append(self._fit([gene for gene in members if gene != members[i]], None))
        return moves

    def _design(self, members: list[int]) -> tuple[Floats, Floats]:
        design = np.hstack([self._training.base, self._columns[:, members]])
        return design, np.append(self._training.base_penalty, np.full(len(members), _RIDGE))

    def _fit(self, members: list[int], start: Floats | None) -> _Fit:
        training = self._training
        design, penalty = self._design(members)
        coefficients = fit_ridge(training.outcome, design, penalty, start)
        deviance = training.outcome.profile_deviance(design @ coefficients) / training.replication
        parameters, n, genes = design.shape[1], self._subjects, training.x.shape[1]
        value = {
            "aic": criteria.aic(deviance, parameters),
            "bic": criteria.bic(deviance, parameters, n),
            "ebic": criteria.extended_bic(deviance, parameters, n, genes, genes=len(members)),
        }[self._criterion]
        return _Fit(members, coefficients, value)
