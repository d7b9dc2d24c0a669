"""The report's answers, its verdict, and what to notice in each figure."""

import pandas as pd

from genequorum.core.wording import count_of, percent
from genequorum.report.analysis import Analysis
from genequorum.samples.requirement import Requirement

_FIRM_RATIO = 3  # between the ends of an interval for the sample size
_FIRM_WIDTH = 0.2  # of an interval for AUC, R² or the C-index
_FIRM_PILOT = 30
_CLEAR_SIGNAL = 0.01
_WANTED_POWER = 0.8
_UNRULED = "With no signal detected, this shows only what the pilot cannot rule out."

_METRIC_MEANINGS = {
    "AUC": "An AUC of 0.5 is a coin toss and 1 is perfect.",
    "R²": "R² is the share of the outcome's variation that is explained.",
    "C-index": "A C-index of 0.5 is a coin toss and 1 is perfect.",
}


def answers(analysis: Analysis) -> dict[str, dict[str, str]]:
    required, panel = analysis.required, analysis.panel
    main = panel.performance.iloc[0]
    figure = (
        f"{panel.metric} was {main['estimate']:.2f} ({panel.level:.0%} interval "
        f"{main['low']:.2f} to {main['high']:.2f})"
    )
    meaning = _METRIC_MEANINGS.get(panel.metric, "")
    if panel.genes:
        headline = count_of(len(panel.genes), "genes")
        whole = " with the covariates" if panel.over_covariates else ""
        detail = f"On samples it had not seen, the predictor's {figure}{whole}. {meaning}"
    else:
        headline = "No panel is recommended"
        rival = "the covariates alone" if panel.over_covariates else "chance"
        detail = (
            f"On samples it had not seen, the best attempt's {figure}: not clearly better than "
            f"{rival}. {meaning}"
        )
    if panel.over_covariates:
        detail += f" {panel.over_covariates.sentence}"
    return {
        "samples": {"headline": required.headline, "detail": required.detail},
        "genes": {"headline": headline, "detail": detail},
    }


def verdict(analysis: Analysis) -> dict[str, str]:
    """How far to trust the answers: a grade (firm, rough or weak), a title and the reasons."""
    required, panel = analysis.required, analysis.panel
    grade, title, reason = _sample_size_verdict(required, analysis.plan.signal_p)
    reasons = [reason]
    main = panel.performance.iloc[0]
    if panel.genes and not required.signal_detected:
        reasons.append(
            "The panel passed its validation, but with no signal in the gene list, treat it as a "
            "lead to confirm."
        )
    elif panel.genes and panel.over_covariates and panel.over_covariates.low <= 0:
        reasons.append(
            "The panel's genes carry information beyond the covariates, but too little to raise "
            "the accuracy clearly."
        )
    elif panel.genes:
        vague = main["high"] - main["low"] > _FIRM_WIDTH
        accuracy = "known only roughly" if vague else "measured well within this study"
        reasons.append(
            f"The panel's accuracy is {accuracy}; another hospital or platform may give less."
        )
    elif required.signal_detected:
        reasons.append(
            "Some genes are associated with the outcome, but this study could not show that a "
            "small panel predicts it."
        )
    if any(note.warning for note in analysis.study.notes):
        reasons.append("Read the warnings below first: they bear on both answers.")
        if grade == "firm":
            grade, title = "rough", "Check the data before planning"
    return {"grade": grade, "title": title, "text": " ".join(reasons)}


def _sample_size_verdict(required: Requirement, signal_p: float) -> tuple[str, str, str]:
    if not required.signal_detected:
        reason = (
            "The top genes are what noise alone would give. Signal too weak for a study of this "
            "size to see is not ruled out."
        )
        return "weak", "Do not plan a study on this list", reason
    if signal_p > _CLEAR_SIGNAL:
        reason = (
            f"The evidence for any signal is slight (p = {signal_p:.2g}), and the sample size "
            "holds only if the signal is real."
        )
        return "weak", "Confirm the signal first", reason
    if required.status == "out of reach":
        reason = (
            "There is signal, but too few genes stand clear of the rest to fill a list this long."
        )
        return "weak", "Change the list or the target", reason
    if required.estimate is None or required.high is None or required.low is None:
        reason = "There is signal, but only a larger pilot can say how many samples are enough."
        return "weak", "Rely on the lower bound only", reason
    doubts = {
        "is uncertain severalfold": required.high > _FIRM_RATIO * required.low,
        "lies far beyond the pilot": required.beyond_validation,
        "rests on a very small pilot": (required.pilot_n or 0) < _FIRM_PILOT,
    }
    if found := " and ".join(doubt for doubt, holds in doubts.items() if holds):
        return (
            "rough",
            "A rough guide",
            f"The sample size {found}. Forecast again when more samples are in.",
        )
    reason = (
        "The signal is clear and the sample size lies within the range where forecasts have been "
        "checked. To be safe, plan for the upper end of its interval."
    )
    return "firm", "Firm enough to plan with", reason


def notices(analysis: Analysis, power: pd.DataFrame) -> dict[str, str]:
    """What to notice in the figures about sample size and the gene list."""
    plan, settings = analysis.plan, analysis.settings
    now = plan.curve(analysis.study.n).iloc[0]
    truth, gaussian = (
        one.required(settings.target, against, assurance=settings.assurance)
        for one, against in ((plan, "truth"), (analysis.gaussian, "replicate"))
    )
    supported = plan.supported_length(target=settings.target)
    support = f"is too small for any list of {plan.lengths[0]} to {plan.lengths[-1]} genes"
    if supported is not None:
        or_more = " or more" if supported == plan.lengths[-1] else ""
        support = f"supports a list of about {supported} genes{or_more}"
    found = int((analysis.genes["q"] <= settings.fdr).sum())
    texts = {
        "overlap": (
            f"Two studies of the pilot's size would share about {_share(now)} of their top "
            f"{plan.top}. The published Gaussian model, shown for comparison only, asks for "
            f"{gaussian.figure}."
        ),
        "overlap_truth": (
            "Matching the population's true list is easier, since only one of the two lists is "
            f"noisy. For {percent(settings.target)} the answer is {truth.brief}."
        ),
        "lengths": f"For an overlap of {percent(settings.target)}, the present study {support}.",
        "power": (
            f"This study finds {count_of(found, 'genes')} at a false discovery rate of "
            f"{percent(settings.fdr)}. {_power_sentence(analysis, power)}"
        ),
        "genes": " ".join(plan.remarks()),
    }
    if not plan.signal_detected:
        texts |= {
            "overlap": f"{_UNRULED} If there is none, overlap stays at chance at every size.",
            "overlap_truth": _UNRULED,
            "lengths": "With no signal detected, there are only lower bounds.",
            "genes": (
                "No signal was detected, so this list may be chance alone. The shrunken effects "
                "and chances allow for signal that the pilot cannot rule out."
            ),
        }
    return texts


def _power_sentence(analysis: Analysis, power: pd.DataFrame) -> str:
    if not analysis.plan.signal_detected:
        doubt = "The permutation test, which assumes less, does not confirm them. "
        return doubt * bool((analysis.genes["q"] <= analysis.settings.fdr).any()) + _UNRULED
    enough = power[power["power"] >= _WANTED_POWER]
    row = power.iloc[-1] if enough.empty else enough.iloc[0]
    return (
        f"A study of {row['n']:,.0f} {analysis.plan.design.unit} would find about "
        f"{row['power']:.0%} of the true top {analysis.plan.top} "
        f"({row['power_low']:.0%} to {row['power_high']:.0%})."
    )


def _share(row: pd.Series) -> str:
    return f"{row['overlap']:.0%} ({row['low']:.0%} to {row['high']:.0%})"
