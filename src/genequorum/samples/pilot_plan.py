"""The plan from a pilot's posterior, which also says how good the pilot's own list is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.ranking.lists import top_list
from genequorum.samples.models import Simulation, tails
from genequorum.samples.plan import Plan
from genequorum.samples.posterior import Posterior
from genequorum.samples.replication import replicate_list
from genequorum.samples.signal import SIGNAL_LEVEL


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PilotPlan(Plan):
    """A plan from a pilot's posterior.

    Attributes
    ----------
    signal_p
        The permutation p-value for "no gene is associated with the outcome".
    """

    model: Simulation
    posterior: Posterior
    signal_p: float
    names: pd.Index
    z: Floats
    effect: Floats

    @property
    def signal_detected(self) -> bool:
        return self.signal_p <= SIGNAL_LEVEL

    @cached_property
    def present_list(self) -> pd.DataFrame:
        """How much of the pilot's own top list is in the true list, and would recur in a replicate.

        Indexed by ``against``, with columns overlap, low and high.
        """
        listed = top_list(self.z, self.top)
        information = float(self.design.information(np.array(self.pilot_n)))
        overlaps = [
            replicate_list(listed, self.posterior, self.model.seed, self.model.noise, information),
            np.isin(self.model.run(self.top).true_lists, listed).mean(axis=1),
        ]
        low, middle, high = np.transpose([np.quantile(one, tails(self.level)) for one in overlaps])
        index = pd.Index(["replicate", "truth"], name="against")
        return pd.DataFrame({"overlap": middle, "low": low, "high": high}, index)

    def gene_table(self) -> pd.DataFrame:
        """Each gene's posterior mean effect and its chance of being in the true top list.

        Indexed by gene, in the order of ``rank_genes``, whose ``effect`` is on the same scale.
        """
        lists = self.model.run(self.top).true_lists
        shrunken = np.sinh(self.posterior.z_in_pilot(self.model.mean_effects))
        per_t = np.divide(self.effect, np.sinh(self.z), out=np.zeros(self.genes), where=self.z != 0)
        table = pd.DataFrame(
            {
                "shrunken_effect": shrunken * per_t,
                "chance_in_top": np.bincount(lists.ravel(), minlength=self.genes) / len(lists),
            },
            self.names.rename("gene"),
        )
        return table.iloc[np.argsort(-np.abs(self.z), kind="stable")]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {
            "signal_p": self.signal_p,
            "signal_detected": self.signal_detected,
            "present_list": self.present_list.to_dict("index"),
        }

    def remarks(self) -> list[str]:
        if not self.signal_detected:
            return [
                "With no signal detected, these figures show only what this pilot cannot rule "
                "out. Do not plan on them."
            ]
        overlap, low, high = self.present_list.loc["truth"]
        return [
            f"About {overlap:.0%} ({low:.0%} to {high:.0%}) of this study's own top {self.top} "
            f"are expected to be in the population's true top {self.top}."
        ]
