"""Every analysis that a report shows, run on one study."""

from dataclasses import dataclass

import pandas as pd

from genequorum.panel.answers import LiYangAnswers, li_yang_answers
from genequorum.panel.result import Panel
from genequorum.panel.selection import select_panel
from genequorum.ranking.table import rank_genes
from genequorum.samples.assumptions import Assumptions, check_assumptions
from genequorum.samples.pilot import check_pilot
from genequorum.samples.pilot_plan import PilotPlan
from genequorum.samples.plan import Plan
from genequorum.samples.planning import plan_samples, posterior_plan
from genequorum.samples.requirement import Requirement
from genequorum.study.components import Components, principal_components
from genequorum.study.study import Study


@dataclass(frozen=True)
class Settings:
    top: int
    target: float
    assurance: float | None
    case_share: float | None
    fdr: float
    max_genes: int | None
    seed: int


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study
    settings: Settings
    genes: pd.DataFrame
    plan: PilotPlan
    required: Requirement
    gaussian: Plan
    assumptions: Assumptions
    panel: Panel
    li_yang: LiYangAnswers | None
    components: Components

    @classmethod
    def of(cls, study: Study, settings: Settings) -> "Analysis":
        """Each part gets the same seed, so that it agrees with the command that runs it alone."""
        top, seed, case_share = settings.top, settings.seed, settings.case_share
        # The quick parts come first: they refuse bad settings before the long work starts.
        gaussian = plan_samples(study, top, method="gaussian", case_share=case_share)
        gaussian.required(settings.target, assurance=settings.assurance)
        gaussian.power(study.n, settings.fdr)
        check_pilot(study.units)
        # Validation needs the most memory, so it runs before the forecast's arrays exist.
        panel = select_panel(study, max_genes=settings.max_genes, rng=seed)
        plan = posterior_plan(study, top, case_share=case_share, rng=seed)
        return cls(
            study=study,
            settings=settings,
            genes=rank_genes(study).join(plan.gene_table()),
            plan=plan,
            required=plan.required(settings.target, assurance=settings.assurance),
            gaussian=gaussian,
            panel=panel,
            assumptions=check_assumptions(study, top=top, rng=seed),
            li_yang=li_yang_answers(study),
            components=principal_components(study.x),
        )
