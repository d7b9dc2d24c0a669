"""The answer to "how many samples?", and its wording."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import accumulate, pairwise
from typing import Any

from genequorum.core.wording import count_of, percent

VALIDATED_REACH = 8  # forecasts are checked on real cohorts up to this many times the pilot
FURTHEST_REACH = 64  # times the pilot: no pilot sees effects that need more

AGAINST = {"replicate": "a second study of the same size", "truth": "the population's true list"}


@dataclass(frozen=True)
class Requirement:
    """The sample size at which the overlap reaches a target.

    Attributes
    ----------
    estimate, low, high
        The median and the interval; None where no study of up to ``most_samples`` would do.
        There is only ``low`` with no signal, or where an estimate would rest on the prior alone.
    assurance
        The chance that one actual study reaches the target; None for the expected overlap.
    ceiling
        The overlap forecast (or assured) for ``most_samples``.
    """

    estimate: int | None
    low: int | None
    high: int | None
    target: float
    against: str
    top: int
    assurance: float | None
    level: float
    ceiling: float
    most_samples: int
    signal_detected: bool
    pilot_n: int | None
    unit: str
    shares: dict[str, float]

    @property
    def status(self) -> str:
        """One of estimated, no upper bound, cannot tell, out of reach, no signal detected."""
        if not self.signal_detected:
            return "no signal detected"
        if self.estimate is None:
            return "out of reach" if self.low is None else "cannot tell"
        return "no upper bound" if self.high is None else "estimated"

    @property
    def beyond_validation(self) -> bool:
        """Whether the estimate lies further beyond the pilot than forecasts have been checked."""
        if self.estimate is None or self.pilot_n is None:
            return False
        return self.estimate > VALIDATED_REACH * self.pilot_n

    @property
    def breakdown(self) -> dict[str, int]:
        """The estimate in cases and controls, or in events."""
        if self.estimate is None:
            return {}
        return self._split(self.estimate)

    @property
    def rounded(self) -> dict[str, int | None]:
        """The figures to quote: no more digits than the interval warrants, which never narrows."""
        figures = {"estimate": self.estimate, "low": self.low, "high": self.high}
        if self.low == self.high:
            return figures
        vague = self.low is None or self.high is None or self.high > 3 * self.low
        ways: dict[str, Callable[[float], int]] = {
            "estimate": round,
            "low": math.floor,
            "high": math.ceil,
        }
        shown: dict[str, int | None] = dict.fromkeys(figures)
        for name, n in figures.items():
            if n is not None:
                magnitude = 10 ** int(math.log10(n))
                step = magnitude // 2 if vague and n >= 2 * magnitude else magnitude // 10
                shown[name] = ways[name](n / max(step, 1)) * max(step, 1)
        return shown

    @property
    def headline(self) -> str:
        """The answer in a few words."""
        shown = self.rounded
        if self.estimate is not None:
            return f"About {shown['estimate']:,} {self.unit}"
        if self.status == "cannot tell":
            return f"This pilot cannot tell: at least {shown['low']:,} {self.unit}"
        return self.status.capitalize()

    @property
    def figure(self) -> str:
        """The answer, as part of a sentence."""
        if self.low is None:
            return f"more than {self.most_samples:,} {self.unit}"
        if self.estimate is None:
            return f"at least {self.rounded['low']:,} {self.unit}"
        return f"about {self.rounded['estimate']:,} {self.unit}"

    @property
    def brief(self) -> str:
        """The same with its interval."""
        shown = self.rounded
        if self.estimate is None or self.low == self.high:
            return self.figure
        if self.high is None:
            return f"{self.figure} (at least {shown['low']:,}, with no upper bound)"
        return (
            f"{self.figure} ({percent(self.level)} interval {shown['low']:,} to {shown['high']:,})"
        )

    @property
    def goal(self) -> str:
        surely = "" if self.assurance is None else f" in {percent(self.assurance)} of studies"
        share = percent(self.target)
        return (
            f"a top-{self.top} list to share {share} of its genes with "
            f"{AGAINST[self.against]}{surely}"
        )

    @property
    def detail(self) -> str:
        """What follows the headline."""
        shown = self.rounded
        if self.status == "no signal detected":
            bound = f"at least {shown['low']:,}" if self.low else f"more than {self.most_samples:,}"
            return (
                "The pilot's genes are no more associated with the outcome than chance allows, so "
                f"it gives no sample size. If there is signal, {bound} {self.unit} are needed for "
                f"{self.goal}."
            )
        if self.status == "out of reach":
            which = "the overlap" if self.assurance is None else "the assured overlap"
            return (
                f"No study would be large enough for {self.goal}: {which} levels off near "
                f"{self.ceiling:.0%}. Try another list length or a lower target."
            )
        if self.status == "cannot tell":
            return (
                f"That is the lower bound for {self.goal}. The size may be far larger, or none "
                "may be enough."
            )
        text = f"That is the size for {self.goal}"
        if self.high is None:
            text = f"The lower bound is {shown['low']:,}; this pilot sets no upper one. {text}"
        elif self.low != self.high:
            text = (
                f"The {percent(self.level)} interval is {shown['low']:,} to {shown['high']:,}. "
                f"{text}"
            )
        if self.shares:
            parts = (count_of(n, name) for name, n in self._split(shown["estimate"] or 0).items())
            text += f": about {' and '.join(parts)}"
        if self.beyond_validation:
            text += (
                f". It is more than {VALIDATED_REACH} times the pilot, further than the forecast "
                "has been checked on real cohorts"
            )
        return text + "."

    def _split(self, n: int) -> dict[str, int]:
        """Running totals are rounded, so that groups add up to ``n``."""
        totals = [round(n * total) for total in accumulate(self.shares.values(), initial=0.0)]
        return {
            name: last - first
            for name, (first, last) in zip(self.shares, pairwise(totals), strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        derived = ("status", "beyond_validation", "breakdown", "rounded", "headline", "detail")
        return asdict(self) | {name: getattr(self, name) for name in derived}

    def __repr__(self) -> str:
        return f"{self.headline}. {self.detail}"
