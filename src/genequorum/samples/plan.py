"""A plan: every answer about sample size that follows from one model of the effects."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from genequorum.core.errors import InputError
from genequorum.core.records import records
from genequorum.plots import samples as plots
from genequorum.ranking.lists import check_top
from genequorum.samples.design import Design, check_share
from genequorum.samples.least_size import least_size
from genequorum.samples.models import OverlapModel, tails
from genequorum.samples.power import discoveries_and_power
from genequorum.samples.requirement import AGAINST, FURTHEST_REACH, VALIDATED_REACH, Requirement

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LENGTHS = (10, 20, 50, 100, 200)
TARGETS = (0.3, 0.5, 0.7)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan:
    """Forecasts for top lists of ``top`` among ``genes`` genes.

    ``against="replicate"`` measures overlap with the list of an independent study of the same
    size, ``against="truth"`` with the population's list. Intervals are for the expected overlap;
    how single studies scatter around it is what ``assurance`` allows for.
    """

    method: str
    top: int
    genes: int
    level: float
    design: Design
    model: OverlapModel
    pilot_n: int | None = None
    caveats: tuple[str, ...] = ()

    @property
    def signal_detected(self) -> bool:
        return True

    def curve(
        self, n: ArrayLike | None = None, against: str = "replicate", *, top: int | None = None
    ) -> pd.DataFrame:
        """The expected overlap at each sample size: columns n, overlap, low, high."""
        sizes = self._sizes(n)
        low, overlap, high = self._band(sizes, top, against, 0)
        return pd.DataFrame({"n": sizes, "overlap": overlap, "low": low, "high": high})

    def required(
        self,
        target: float = 0.5,
        against: str = "replicate",
        *,
        assurance: float | None = None,
        top: int | None = None,
    ) -> Requirement:
        """The least sample size whose expected overlap reaches ``target``.

        With ``assurance``, the least at which one actual study reaches it with that probability.
        """
        check_share("The target overlap", target)
        if assurance is not None:
            check_share("The assurance", assurance)
        margin = 0 if assurance is None else special.ndtri(assurance)
        most = self.model.most_samples
        ceilings = self._band(np.array([most]), top, against, margin)[:, 0]

        def size(row: int) -> int | None:
            def enough(sizes: Any) -> Any:
                return self._band(sizes, top, against, margin)[row] >= target

            # A curve that levels off at the target crosses it only by numerical error.
            if ceilings[row] < target + self.model.precision * (1 - target):
                return None
            return least_size(enough, self.design.fewest, most)

        estimate, high = (size(1), size(0)) if self.signal_detected else (None, None)
        reach = FURTHEST_REACH if high else VALIDATED_REACH
        if (
            estimate
            and self.pilot_n
            and estimate > reach * self.pilot_n
            and self.method == "posterior"
        ):
            estimate = high = None  # they would rest on effects too small for this pilot to see
        return Requirement(
            estimate=estimate,
            low=size(2),
            high=high,
            target=target,
            against=against,
            top=int(top or self.top),
            assurance=assurance,
            level=self.level,
            ceiling=float(np.clip(ceilings[1], 0, 1)),
            most_samples=most,
            signal_detected=self.signal_detected,
            pilot_n=self.pilot_n,
            unit=self.design.unit,
            shares=self.design.shares,
        )

    def list_lengths(
        self,
        targets: ArrayLike = 0.5,
        against: str = "replicate",
        *,
        lengths: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """The required size for each list length and target, and the overlap's ceiling."""
        answers = [
            self.required(float(target), against, top=top)
            for top in self._lengths(lengths)
            for target in np.atleast_1d(targets)
        ]
        columns = ["top", "target", "estimate", "low", "high", "ceiling", "status"]
        table = pd.DataFrame([answer.to_dict() for answer in answers])[columns]
        return table.astype(dict.fromkeys(["estimate", "low", "high"], "Int64"))

    def supported_length(
        self, n: int | None = None, target: float = 0.5, *, lengths: ArrayLike | None = None
    ) -> int | None:
        """The list length that ``n`` samples (by default the pilot's) support, if any.

        A list is worth lengthening while the genes that this adds recur in a second study at the
        ``target`` rate, beyond chance. Twenty real genes support a list of 20, not of 40.
        """
        check_share("The target overlap", target)
        if (n := n or self.pilot_n) is None:
            raise InputError("Without a pilot, supported_length needs a sample size: give n.")
        tops = np.array(self._lengths(lengths))
        overlaps = np.array([self._band(np.array([n]), top, "replicate", 0)[1, 0] for top in tops])
        chance = tops / self.genes
        gains = tops * ((overlaps - chance) / (1 - chance) - target)
        return int(tops[gains.argmax()]) if self.signal_detected and gains.max() > 0 else None

    def power(self, n: ArrayLike | None = None, fdr: float = 0.05) -> pd.DataFrame:
        """Genes found at a false discovery rate, and the share found of the true top list.

        Columns: n, discoveries, power, and for each of the two its ``_low`` and ``_high``.
        """
        check_share("The false discovery rate", fdr)
        sizes, (edges, ranked) = self._sizes(n), self.model.ranked_effects()
        results = [
            discoveries_and_power(ranked, edges, self.top, information, fdr)
            for information in self.design.information(sizes)
        ]
        low, middle, high = np.quantile(results, tails(self.level), axis=-1)
        table = pd.DataFrame({"n": sizes})
        for column, name in enumerate(("discoveries", "power")):
            table[name] = middle[:, column]
            table[f"{name}_low"], table[f"{name}_high"] = low[:, column], high[:, column]
        return table

    def plot(
        self,
        ax: "Axes | None" = None,
        against: str = "replicate",
        *,
        target: float = 0.5,
        beside: "Plan | None" = None,
    ) -> "Axes":
        """Draw overlap against sample size, with another plan's curve ``beside`` it if given."""
        sizes = self._smooth_sizes(80)
        curves = {plan.label: plan.curve(sizes, against) for plan in (self, beside) if plan}
        other = "a replicate" if against == "replicate" else "the truth"
        ylabel = f"Top-{self.top} overlap with {other}"
        return plots.overlap_curves(curves, self.design.unit, ylabel, target, self.pilot_n, ax)

    def plot_lengths(self, ax: "Axes | None" = None, targets: ArrayLike = TARGETS) -> "Axes":
        """Draw the required size against list length, for each target."""
        return plots.sizes_by_length(self.list_lengths(targets), self.design.unit, self.pilot_n, ax)

    def plot_power(self, ax: "Axes | None" = None, fdr: float = 0.05) -> "Axes":
        """Draw the power to find the true top list against sample size."""
        table = self.power(self._smooth_sizes(30), fdr)
        return plots.power_curve(table, self.design.unit, self.top, fdr, self.pilot_n, ax)

    @property
    def label(self) -> str:
        return {"posterior": "Forecast", "gaussian": "Gaussian model"}.get(self.method, "Scenario")

    @property
    def lengths(self) -> list[int]:
        """The list lengths that are compared by default."""
        return self._lengths(None)

    def facts(self) -> dict[str, Any]:
        """What holds whatever the target."""
        return {
            name: getattr(self, name) for name in ("method", "top", "genes", "level", "pilot_n")
        }

    def remarks(self) -> list[str]:
        """Sentences to go with any answer."""
        return list(self.caveats)

    def to_dict(self) -> dict[str, Any]:
        return self.facts() | {
            "required": {against: self.required(0.5, against).to_dict() for against in AGAINST},
            "curve": {against: records(self.curve(against=against)) for against in AGAINST},
        }

    def __repr__(self) -> str:
        return "\n".join(
            [*(str(self.required(0.5, against)) for against in AGAINST), *self.remarks()]
        )

    def _band(self, sizes: Any, top: int | None, against: str, margin: float) -> Any:
        if against not in AGAINST:
            raise InputError(f"against must be 'replicate' or 'truth'; got {against!r}.")
        top = self.top if top is None else top
        check_top(top, self.genes)
        return self.model.band(
            self.design.information(sizes), int(top), against, self.level, margin
        )

    def _lengths(self, lengths: ArrayLike | None) -> list[int]:
        if lengths is not None:
            return sorted(np.atleast_1d(lengths).tolist())
        return sorted({self.top, *(top for top in LENGTHS if 4 * top <= self.genes)})

    def _smooth_sizes(self, count: int) -> Any:
        sizes = self._sizes(None)
        return np.unique(np.geomspace(sizes[0], sizes[-1], count).round())

    def _sizes(self, n: ArrayLike | None) -> Any:
        """The sizes asked for, or doubling sizes that span the pilot and the answer."""
        if n is not None:
            return np.atleast_1d(np.asarray(n))
        answer = self.required()
        marks = [size for size in (self.pilot_n, answer.estimate or answer.low) if size] or [400]
        doubling = 25 * 2 ** np.arange(-1, 24.0)
        spanned = (doubling >= min(min(marks) / 4, 25)) & (doubling < 8 * max(marks))
        return doubling[spanned & (doubling >= self.design.fewest)].astype(int)
