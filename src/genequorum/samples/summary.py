"""A plan's main answers for one target, as text and as JSON."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from genequorum.core.records import records
from genequorum.core.wording import percent
from genequorum.samples.plan import Plan
from genequorum.samples.requirement import AGAINST, Requirement


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    plan: Plan
    required: dict[str, Requirement]
    curves: dict[str, pd.DataFrame]
    fdr: float
    power: pd.DataFrame
    by_length: list[Requirement]

    @classmethod
    def of(
        cls,
        plan: Plan,
        target: float,
        assurance: float | None,
        fdr: float,
        sizes: ArrayLike | None = None,
        lengths: bool = False,
        targets: tuple[float, ...] = (),
    ) -> "Summary":
        """With ``lengths``, it also has other list lengths, for this target and ``targets``."""
        return cls(
            plan,
            {against: plan.required(target, against, assurance=assurance) for against in AGAINST},
            {against: plan.curve(sizes, against) for against in AGAINST},
            fdr,
            plan.power(sizes, fdr),
            [
                plan.required(one, assurance=assurance, top=top)
                for top in (plan.lengths if lengths else ())
                for one in sorted({target, *targets})
            ],
        )

    @property
    def supported_length(self) -> int | None:
        if not (self.by_length and self.plan.pilot_n):
            return None
        return self.plan.supported_length(target=self.required["replicate"].target)

    def to_dict(self) -> dict[str, Any]:
        figures = ("top", "target", "estimate", "low", "high", "ceiling", "status", "rounded")
        return self.plan.facts() | {
            "required": {against: one.to_dict() for against, one in self.required.items()},
            "curve": {against: records(curve) for against, curve in self.curves.items()},
            "fdr": self.fdr,
            "power": records(self.power),
            "list_lengths": [
                {name: getattr(one, name) for name in figures} for one in self.by_length
            ],
            "supported_length": self.supported_length,
        }

    def __repr__(self) -> str:
        table = pd.DataFrame(
            {
                self.plan.design.unit: self.power["n"].map("{:,}".format),
                "with a replicate": _shown(self.curves["replicate"], "overlap", "", ".0%"),
                "with the truth": _shown(self.curves["truth"], "overlap", "", ".0%"),
                f"power at {percent(self.fdr)} FDR": _shown(self.power, "power", "power_", ".0%"),
                "genes found": _shown(self.power, "discoveries", "discoveries_", ",.0f"),
            }
        )
        parts = [
            "\n".join([*map(str, self.required.values()), *self.plan.remarks()]),
            table.to_string(index=False),
        ]
        if self.by_length:
            lines = [f"Top {one.top}: {one.brief}." for one in self.by_length]
            if self.plan.pilot_n:
                supported = (
                    f"a list of about {self.supported_length}"
                    if self.supported_length
                    else "no list"
                )
                lines.append(f"At its present size, this study supports {supported}.")
            parts.append("\n".join(lines))
        return "\n\n".join(parts)


def _shown(table: pd.DataFrame, column: str, prefix: str, spec: str) -> list[str]:
    rows = table[[column, f"{prefix}low", f"{prefix}high"]].to_numpy()
    if (rows[:, 1] == rows[:, 2]).all():
        return [format(middle, spec) for middle, _, _ in rows]
    return [f"{middle:{spec}} ({low:{spec}} to {high:{spec}})" for middle, low, high in rows]
