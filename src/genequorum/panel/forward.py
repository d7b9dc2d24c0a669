"""The default search: forward selection under strong shrinkage."""

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.panel.folds import deal, most_folds
from genequorum.panel.training import Model, Training


class ForwardPath:
    def __init__(self, training: Training, limit: int, rng: np.random.Generator) -> None:
        self._training = training
        outcome = training.outcome
        x = training.adjustment.remove(training.x)
        y = outcome.residuals(training.base @ training.base_fit)
        y = y / (y.std() or 1)
        count = max(min(5, most_folds(outcome, training.subjects)), 2)
        folds = deal(outcome, training.subjects, count, rng)
        limit = min(limit, x.shape[1])
        self._genes, self._weights = _forward(x, y, limit)
        self._scores = np.zeros((len(y), limit))
        for fold in range(count):
            genes, weights = _forward(x[folds != fold], y[folds != fold], limit)
            self._scores[folds == fold] = x[:, genes][folds == fold] @ weights
        fit = y @ self._scores / (np.linalg.norm(self._scores, axis=0) + 1e-12) / np.sqrt(len(y))
        self.size = int(np.argmax(fit - 0.005 * np.arange(limit))) + 1

    def model(self, size: int) -> Model:
        size = min(size, len(self._genes))
        training = self._training
        fit = training.fit_beside_base(self._scores[:, size - 1 : size], 0.05)
        weights = self._weights[:size, size - 1] * max(fit[-1], 0.01)
        return training.model(self._genes[:size], weights, fit[:-1])


def _forward(x: Floats, y: Floats, limit: int) -> tuple[Ints, Floats]:
    x = x - x.mean(axis=0)
    spread = x.std(axis=0) + 1e-6
    pool = np.argsort(-np.abs(y.astype(x.dtype) @ x) / spread)[: max(200, limit)]
    z = (x[:, pool] / spread[pool]).astype(float)
    gram = z.T @ z + 100 * np.eye(len(pool))
    weights = np.zeros((limit, limit))
    chosen: list[int] = []
    left = z.T @ y
    for step in range(limit):
        gain = np.abs(left)
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        weights[: step + 1, step] = np.linalg.solve(gram[chosen][:, chosen], y @ z[:, chosen])
        left = z.T @ y - gram[:, chosen] @ weights[: step + 1, step]
    return pool[chosen], weights / spread[pool[chosen], None]
