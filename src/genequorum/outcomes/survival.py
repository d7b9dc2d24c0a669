"""Time to an event, censored on the right."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.cox_score import CoxScoreTest
from genequorum.outcomes.curves import Curves, Series
from genequorum.outcomes.interface import GeneTest, Outcome
from genequorum.outcomes.metrics import Tally, concordance
from genequorum.outcomes.readouts import RISK_GROUPS, Readout, Risk
from genequorum.outcomes.risk_sets import RiskSets

FEWEST_EVENTS = 5
FEW_EVENTS = 15


@dataclass(frozen=True, eq=False)
class TimeToEvent(Outcome):
    """``event`` is false where follow-up ended without the event."""

    kind: ClassVar[str] = "survival"
    effect_name: ClassVar[str] = "log hazard ratio per unit of expression (one-step estimate)"
    has_intercept: ClassVar[bool] = False
    diffuse: ClassVar[bool] = True

    time: Floats
    event: Bools

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Ints) -> Self:
        return replace(self, time=self.time[rows], event=self.event[rows])

    def check(self) -> list[Note]:
        events = int(self.event.sum())
        if events < FEWEST_EVENTS:
            raise InputError(
                f"The outcome has {self.describe()}; at least {FEWEST_EVENTS} events are needed, "
                "since only events carry information. Use longer follow-up or a commoner endpoint."
            )
        if events < FEW_EVENTS:
            return [Note(f"With only {events} events, every figure is rough.", warning=True)]
        return []

    def describe(self) -> str:
        return f"{int(self.event.sum()):,} events among {len(self):,} followed up"

    @property
    def strata(self) -> Ints:
        return self.event.astype(int)

    @property
    def stratum_names(self) -> tuple[str, ...]:
        return "censored", "event"

    @property
    def shares(self) -> dict[str, float]:
        return {"events": float(self.event.mean())}

    def gene_test(self, adjustment: Adjustment) -> GeneTest:
        return CoxScoreTest(self.time, self.event, adjustment)

    def deviance(self, eta: Floats) -> float:
        return RiskSets(self.time, self.event, eta).deviance

    def residuals(self, eta: Floats) -> Floats:
        return RiskSets(self.time, self.event, eta).martingale_residuals

    def information(self, x: Floats, eta: Floats) -> Floats:
        return RiskSets(self.time, self.event, eta).information(x)

    def even_residuals(self, eta: Floats) -> Floats:
        """Deviance residuals: those of the martingale have a long tail of late survivors."""
        expected = RiskSets(self.time, self.event, eta).expected
        deviances = 2 * special.kl_div(1.0 * self.event, expected)
        return np.sign(self.event - expected) * np.sqrt(np.maximum(deviances, 0))

    @property
    def scarce(self) -> Bools:
        return self.event

    def tallies(self, eta: Floats, folds: Ints) -> list[Tally]:
        return [concordance("C-index", self.time, self.event, eta, folds, 3 * self.event.sum())]

    def readout(self, eta: Floats) -> Readout:
        return Risk(*np.quantile(eta, [1 / 3, 2 / 3]).tolist())

    def curves(self, eta: Floats, readout: Readout) -> list[Curves]:
        groups = readout.columns(eta)["risk_group"]
        series = tuple(
            self.take(rows)._kaplan_meier(f"{group} risk ({len(rows):,})")
            for group in RISK_GROUPS
            if len(rows := np.flatnonzero(groups == group))
        )
        sentence = (
            "Kaplan-Meier curves of the predicted risk groups. The further apart they lie, the "
            "more the prediction matters; their right ends rest on few patients."
        )
        title, share = "Survival by risk group", "Share without the event"
        return [Curves("survival", title, sentence, "Time", share, series, diagonal=False)]

    def _kaplan_meier(self, label: str) -> Series:
        times, codes, leaving = np.unique(self.time, return_inverse=True, return_counts=True)
        at_risk = leaving[::-1].cumsum()[::-1]
        surviving = np.cumprod(1 - np.bincount(codes, self.event) / at_risk)
        return Series(np.append(0, times), np.append(1, surviving), "steps", label)
