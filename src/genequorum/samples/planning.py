"""From a pilot to a plan."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Seed
from genequorum.core.errors import InputError
from genequorum.core.parallel import one_blas_thread
from genequorum.ranking.lists import check_top
from genequorum.samples.design import Design, check_share
from genequorum.samples.gaussian import effect_spread
from genequorum.samples.halves import Halves
from genequorum.samples.independent import gaussian_model
from genequorum.samples.models import Simulation
from genequorum.samples.noise import mixed_noise
from genequorum.samples.pilot import Pilot, check_pilot
from genequorum.samples.pilot_plan import PilotPlan
from genequorum.samples.plan import Plan
from genequorum.samples.posterior import DRAWS, Posterior
from genequorum.samples.signal import signal_p_value
from genequorum.study.study import Study, expect_study

METHODS = ("posterior", "gaussian")


def plan_samples(
    study: Study,
    top: int = 50,
    *,
    method: str = "posterior",
    case_share: float | None = None,
    level: float = 0.9,
    rng: Seed = None,
) -> Plan:
    """Forecast how the reproducibility of a top list grows with the number of samples.

    Parameters
    ----------
    study
        The pilot. The planned study is taken to sample the same population in the same way.
    top
        The length of the list.
    method
        ``"posterior"`` learns the distribution of effects and the genes' correlation from the
        pilot. ``"gaussian"`` is the published model of Ein-Dor, Zuk and Domany, for comparison
        only: it can be wrong a hundredfold.
    case_share
        For two groups, the share of cases in the planned study, if not the pilot's.
    level
        The probability of every interval.
    """
    expect_study(study)
    if method not in METHODS:
        raise InputError(f"method must be 'posterior' or 'gaussian'; got {method!r}.")
    check_share("The level", level)
    check_top(top, len(study.genes))
    design = Design.of(study.units, study.subjects is not None)
    if case_share is not None:
        check_share("The case share", case_share)
        if "cases" not in design.shares:
            raise InputError("A case share applies only to two groups of unpaired samples.")
    if method == "gaussian":
        return _gaussian_plan(study, top, design, case_share, level)
    return posterior_plan(study, top, case_share=case_share, level=level, rng=rng)


@one_blas_thread()
def posterior_plan(
    study: Study, top: int, *, case_share: float | None = None, level: float = 0.9, rng: Seed = None
) -> PilotPlan:
    units = study.units
    check_pilot(units)
    check_top(top, len(study.genes))
    rng = np.random.default_rng(rng)
    signal_p = signal_p_value(units, rng)
    pilot = Pilot.of(units, rng)
    design, boost = _replanned(
        Design.of(units, study.subjects is not None), case_share, pilot.spreads
    )
    posterior = Posterior(pilot, DRAWS, rng, boost)
    noise = mixed_noise(pilot.replicates, rng)
    del pilot  # its replicates are the largest array here
    halves = Halves(units, posterior.shared_variance, boost, rng)
    model = Simulation(posterior, noise, int(rng.integers(2**63)), halves)
    model.run(top)
    return PilotPlan(
        method="posterior",
        top=int(top),
        genes=len(study.genes),
        level=level,
        design=design,
        model=model,
        pilot_n=units.n,
        posterior=posterior,
        signal_p=signal_p,
        names=study.genes,
        z=units.association.z,
        effect=units.association.effect,
    )


def _gaussian_plan(
    study: Study, top: int, design: Design, case_share: float | None, level: float
) -> Plan:
    z, noise = study.units.association.z, 1 / max(study.units.adjustment.residual_df - 1, 1)
    design, boost = _replanned(design, case_share, np.ones(2))
    model = gaussian_model(len(z), partial(_spread_at, z, noise, boost))
    return Plan(
        method="gaussian",
        top=int(top),
        genes=len(z),
        level=level,
        design=design,
        model=model,
        pilot_n=study.n,
        caveats=("This is the published Gaussian model, which can be wrong a hundredfold.",),
    )


def _spread_at(z: Floats, noise: float, boost: float, quantile: float) -> float:
    """σ at a quantile of its sampling error, were genes as independent as the model takes them."""
    error = np.exp(special.ndtri(quantile) * np.sqrt(2 / len(z)))
    return boost * effect_spread(z, noise / error) * np.sqrt(error)


def _replanned(design: Design, case_share: float | None, spreads: Floats) -> tuple[Design, float]:
    """The design with another share of cases, and what that multiplies each t statistic by."""
    if case_share is None:
        return design, 1

    def variance(share: float) -> float:
        return float(spreads[1] / share + spreads[0] / (1 - share))

    boost = np.sqrt(variance(design.shares["cases"]) / variance(case_share))
    return replace(design, shares={"cases": case_share, "controls": 1 - case_share}), float(boost)
