"""Cox's partial likelihood, with Breslow's rule for tied times."""

import numpy as np

from genequorum.core.arrays import Bools, Floats


class RiskSets:
    """Who is at risk at each event, and with what weight, under a linear predictor ``eta``."""

    def __init__(self, time: Floats, event: Bools, eta: Floats) -> None:
        # Latest first, so that each risk set is a run of rows from the top.
        self._order = np.argsort(-time, kind="stable")
        event_times = np.sort(time[event])
        self._last = np.searchsorted(-time[self._order], -event_times, side="right") - 1
        self._events_seen = np.searchsorted(event_times, time, side="right")
        self._event = event
        self._eta = np.maximum(eta - eta.max(), -500)
        self._risk = np.exp(self._eta)
        self._totals = np.cumsum(self._risk[self._order])[self._last]
        self.expected = self._risk * self._accumulate(1 / self._totals)
        """Each sample's expected number of events."""

    @property
    def deviance(self) -> float:
        return float(2 * (np.log(self._totals).sum() - self._eta[self._event].sum()))

    @property
    def martingale_residuals(self) -> Floats:
        return self._event - self.expected

    def means(self, x: Floats) -> Floats:
        """Events × columns: the weighted mean of each column over each risk set."""
        weighted = x[self._order] * self._risk[self._order, None]
        return np.cumsum(weighted, axis=0, out=weighted)[self._last] / self._totals[:, None]

    def information(self, x: Floats) -> Floats:
        means = self.means(x)
        return (x.T * self.expected) @ x - means.T @ means

    def score_residuals(self, x: Floats) -> Floats:
        """Each sample's share of each column's score (Lin and Wei's residuals)."""
        means = self.means(x)
        residuals = x * self.martingale_residuals[:, None]
        residuals += self._risk[:, None] * self._accumulate(means / self._totals[:, None])
        residuals[self._event] -= means[self._events_seen[self._event] - 1]
        return residuals

    def _accumulate(self, per_event: Floats) -> Floats:
        """For each sample, the sum over the events up to its own time."""
        start = np.zeros((1, *per_event.shape[1:]))
        return np.concatenate([start, np.cumsum(per_event, axis=0)])[self._events_seen]
