"""A plan from assumptions, where there is no pilot."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Floats, Seed
from genequorum.core.errors import InputError
from genequorum.outcomes.survival import TimeToEvent
from genequorum.ranking.lists import check_top
from genequorum.samples.design import Design, check_share
from genequorum.samples.independent import gaussian_model, sparse_model
from genequorum.samples.models import OverlapModel, Simulation
from genequorum.samples.noise import module_noise
from genequorum.samples.plan import Plan
from genequorum.samples.sampling import normal_quantiles

MOST_GENES = 5_000_000


def plan_scenario(
    genes: int = 20_000,
    informative: int | None = None,
    *,
    correlation: float | None = None,
    difference: float | None = None,
    hazard_ratio: float | None = None,
    case_share: float | None = None,
    event_share: float | None = None,
    gene_correlation: float = 0,
    module_size: int = 50,
    top: int = 50,
    rng: Seed = None,
) -> Plan:
    """Plan a study from assumed effects. The plan has no interval: it is as right as they are.

    Parameters
    ----------
    informative
        How many genes have the stated effect; the rest have none. With None, every gene has a
        Gaussian effect, and the stated one is their standard deviation.
    correlation, difference, hazard_ratio
        The effect, in one of three forms: a correlation with the outcome, the difference between
        two groups in standard deviations, or the hazard ratio per standard deviation.
    case_share, event_share
        The share of cases (for ``difference``) or of subjects with an event (for ``hazard_ratio``).
        Each is a half by default.
    gene_correlation, module_size
        Genes come in modules of this size, with this correlation between any two genes of one
        module, given the outcome. Informative genes fill whole modules.
    """
    if not 2 <= genes <= MOST_GENES:
        raise InputError(f"The number of genes must be from 2 to {MOST_GENES:,}; got {genes:,}.")
    check_top(top, genes)
    if informative is not None and not 0 <= informative <= genes:
        raise InputError(f"informative must be from 0 to the {genes:,} genes; got {informative:,}.")
    if not 0 <= gene_correlation < 1 or module_size < 1:
        raise InputError(
            "The gene correlation must be from 0 to below 1, and modules at least 1 gene."
        )
    effect, shares = _effect(correlation, difference, hazard_ratio, case_share, event_share)
    assumed = _Assumed(genes, informative, effect)
    model: OverlapModel
    if gene_correlation:
        rng = np.random.default_rng(rng)
        noise = module_noise(genes, gene_correlation, module_size, rng)
        model = Simulation(assumed, noise, int(rng.integers(2**63)))
    elif informative is None:
        model = gaussian_model(genes, assumed.effect_at)
    else:
        model = sparse_model(genes, informative, assumed.effect_at)
    caveats = ["These figures are only as right as the assumed effects. Try weaker ones too."]
    if informative and informative != top:
        caveats.append(
            f"The {informative:,} informative genes have equal effects, so only a list of that "
            "length (top) can be reproduced in full."
        )
    return Plan(
        method="scenario",
        top=int(top),
        genes=genes,
        level=0.9,
        design=Design(shares=shares),
        model=model,
        caveats=tuple(caveats),
    )


@dataclass(frozen=True)
class _Assumed:
    genes: int
    informative: int | None
    effect: float
    draws: int = 120

    def effect_at(self, quantile: float) -> float:
        return self.effect

    def effects(self, draw: int, rng: np.random.Generator) -> Floats:
        if self.informative is None:
            return rng.standard_normal(self.genes, np.float32) * np.float32(self.effect)
        return (np.arange(self.genes) < self.informative) * np.float32(self.effect)


def _effect(
    correlation: float | None,
    difference: float | None,
    hazard_ratio: float | None,
    case_share: float | None,
    event_share: float | None,
) -> tuple[float, dict[str, float]]:
    """The effect on the scale of z, and what a sample size splits into."""
    stated = [one for one in (correlation, difference, hazard_ratio) if one is not None]
    if len(stated) != 1 or not np.isfinite(stated[0]):
        raise InputError(
            "State the effect in exactly one form: a correlation (--correlation), a standardised "
            "difference (--difference) or a hazard ratio (--hazard-ratio)."
        )
    if (case_share is not None and difference is None) or (
        event_share is not None and hazard_ratio is None
    ):
        raise InputError(
            "A case share goes only with a difference, and an event share only with a hazard "
            "ratio. Leave it out, or state the effect in that form."
        )
    case_share, event_share = (0.5 if one is None else one for one in (case_share, event_share))
    if difference is not None:
        check_share("The case share", case_share)
        effect = np.arcsinh(abs(difference) * np.sqrt(case_share * (1 - case_share)))
        return float(effect), {"cases": case_share, "controls": 1 - case_share}
    if hazard_ratio is not None:
        if hazard_ratio <= 0 or not 0 < event_share <= 1:
            raise InputError(
                "The hazard ratio must be above 0, and the event share from above 0 to 1."
            )
        return _cox_effect(hazard_ratio, event_share), {"events": event_share}
    if not abs(stated[0]) < 1:
        raise InputError(f"A correlation must lie between -1 and 1; got {stated[0]}.")
    return float(np.arctanh(abs(stated[0]))), {}


def _cox_effect(hazard_ratio: float, event_share: float) -> float:
    """A normal gene's score in an ideal cohort, whose follow-up ends at that share of events.

    The usual formula, the log ratio times the root of the events, overstates large ratios.
    """
    points = (np.arange(200) + 0.5) / 200
    gene, wait = (one.ravel() for one in np.meshgrid(normal_quantiles(200), -np.log(points)))
    time = np.log(wait) - abs(np.log(hazard_ratio)) * gene
    end = np.quantile(time, event_share)
    return abs(float(TimeToEvent(np.minimum(time, end), time <= end).associate(gene[:, None]).z[0]))
