"""How many genes Li and Yang's methods ask for, for comparison with the validated panel."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import special

from genequorum.core.parallel import one_blas_thread
from genequorum.core.wording import count_of
from genequorum.outcomes.binary import Binary
from genequorum.panel.averaging_weights import effective_number, relative_weights
from genequorum.panel.criteria import gene_limits
from genequorum.panel.search import Search
from genequorum.panel.single_genes_kernel import fit_each_gene
from genequorum.panel.training import Training
from genequorum.study.study import Study


@dataclass(frozen=True, repr=False)
class LiYangAnswers:
    """The paper's answers on the training samples, with no validation.

    Attributes
    ----------
    aic_genes, bic_genes
        What the screen and stepwise search choose under each criterion.
    search_limit
        The size at which that search stops, whatever the criterion says.
    effective_genes
        How many genes the likelihood-weighted average of all single-gene models amounts to.
    aic_limit, bic_limit
        The most genes with which even a perfect fit beats a fixed probability.
    """

    aic_genes: list[str]
    bic_genes: list[str]
    search_limit: int
    effective_genes: float
    aic_limit: int
    bic_limit: int

    @property
    def by_aic(self) -> int:
        return len(self.aic_genes)

    @property
    def by_bic(self) -> int:
        return len(self.bic_genes)

    def to_dict(self) -> dict[str, Any]:
        return {"by_aic": self.by_aic, "by_bic": self.by_bic} | asdict(self)

    def __repr__(self) -> str:
        aic, bic = (
            f"{'at least ' if size == self.search_limit else ''}{count_of(size, 'genes')}"
            for size in (self.by_aic, self.by_bic)
        )
        return (
            f"Li and Yang's stepwise search chooses {aic} by AIC and {bic} by BIC; with this many "
            f"samples those criteria allow at most {self.aic_limit:,} and {self.bic_limit:,}. "
            f"Averaging single-gene models by likelihood amounts to {self.effective_genes:.2f} "
            "genes. These figures come from the training samples alone and ignore the search, so "
            "they name genes even in pure noise."
        )


@one_blas_thread()
def li_yang_answers(study: Study) -> LiYangAnswers | None:
    """The paper's answers; None unless the study has two groups of different subjects."""
    units = study.units
    outcome = units.outcome
    if not isinstance(outcome, Binary) or units.adjustment.pairs is not None:
        return None
    training = Training(units.x, outcome, units.adjustment.covariates, np.arange(units.n))

    def choose(criterion: str) -> list[str]:
        path = Search(criterion).run(training, np.random.default_rng(0))
        return study.genes[path.model(path.size).genes].tolist()

    fits = fit_each_gene(units.x, outcome.y)
    weights = relative_weights("likelihood", fits.deviance, 1 - fits.errors / units.n)
    null_deviance = outcome.deviance(np.full(units.n, special.logit(outcome.y.mean())))
    limits = gene_limits(null_deviance, units.n)
    return LiYangAnswers(
        choose("aic"),
        choose("bic"),
        Search().limit,
        effective_number(weights),
        limits["aic"],
        limits["bic"],
    )
