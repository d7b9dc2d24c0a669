"""A methods paragraph to paste into a grant."""

from typing import Any

from genequorum.core.version import VERSION
from genequorum.core.wording import count_of, percent
from genequorum.report.analysis import Analysis

REFERENCES = (
    "Ein-Dor L, Zuk O, Domany E (2006). Thousands of samples are needed to generate a robust gene "
    "list for predicting outcome in cancer. PNAS 103:5923–5928.",
    "Jacobovic R (2017). Are thousands of samples really needed to generate robust gene-list for "
    "prediction of cancer outcome? arXiv:1701.03159.",
    "Li W, Yang Y. How many genes are needed for a discriminant microarray data analysis? "
    "Preprint.",
)


def methods(analysis: Analysis) -> dict[str, Any]:
    study, panel, required = analysis.study, analysis.panel, analysis.required
    adjusted = f", adjusted for {', '.join(study.coding.levels)}" if study.coding.levels else ""
    if study.units.adjustment.pairs is not None:
        adjusted += ", within subjects"
    main = panel.performance.iloc[0]
    chosen = (
        f"A panel of {count_of(len(panel.genes), 'genes')} was chosen"
        if panel.genes
        else "No panel was recommended"
    )
    beside = ""
    if panel.over_covariates:
        beside = (
            f" That figure is for a model with the covariates. {panel.over_covariates.sentence}"
        )
    repeats = "" if panel.repeats == 1 else f", repeated {panel.repeats} times"
    parts = [
        f"Sample size was planned with genequorum {VERSION} from a pilot of {study.n:,} "
        f"{required.unit} and {len(study.genes):,} genes, with {study.units.outcome.describe()}.",
        f"Genes were ranked by their association with {study.outcome_name} "
        f"({study.units.association.test.name}{adjusted}).",
        "Reproducibility was measured as the share of genes common to the top lists of two "
        "independent studies [1].",
        "Since a Gaussian model of independent genes can misjudge this share badly [2], it was "
        "forecast by simulating studies from the posterior distribution of the true effects, "
        "allowing for sparse effects and for the correlation between genes in the pilot.",
        _result(analysis),
        f"The number of genes for a predictor [3] was chosen from the data and assessed by nested "
        f"{panel.folds}-fold cross-validation{repeats}, with all preprocessing, selection and "
        "tuning inside the folds.",
        f"{chosen} (cross-validated {panel.metric} {main['estimate']:.2f}, {panel.level:.0%} "
        f"interval {main['low']:.2f} to {main['high']:.2f}).",
    ]
    return {"paragraph": " ".join(parts) + beside, "references": REFERENCES}


def _result(analysis: Analysis) -> str:
    required = analysis.required
    if not required.signal_detected:
        return (
            f"The pilot showed no association beyond chance (permutation p = "
            f"{analysis.plan.signal_p:.2g}), so no sample size could be estimated."
        )
    reach = " This is an extrapolation far beyond the pilot." if required.beyond_validation else ""
    share = analysis.settings.case_share
    planned = "" if share is None else f" in a study with {percent(share)} cases"
    return f"For {required.goal}, the forecast is {required.brief}{planned}.{reach}"
