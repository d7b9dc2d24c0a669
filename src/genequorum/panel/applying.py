"""A saved panel applied to files."""

from pathlib import Path

import pandas as pd

from genequorum.panel.diagnostics import Evaluation
from genequorum.panel.storage import load_panel
from genequorum.study.reading import read_expression, read_labels


def apply_panel(
    path: Path,
    expression: Path,
    sheets: list[Path],
    *,
    outcome: str | None,
    time: str | None,
    event: str | None,
    groups: tuple[str, str] | None,
    layer: str | None,
    sheet: str | None,
) -> tuple[pd.DataFrame, Evaluation | None]:
    """Predict the samples in ``expression`` and, where there are labels, validate on them."""
    panel = load_panel(path)
    panel.check_usable()
    values = read_expression(expression, panel.measured, layer=layer, sheet=sheet)
    covariates = list(panel.coding.levels)
    if sheets and not (outcome or time or event or covariates):
        outcome = panel.outcome_name  # the sheet can only be there for its labels
    if not (sheets or outcome or time or event):
        return panel.predict(values), None
    labels = read_labels(
        sheets or expression,
        values.index,
        outcome=outcome,
        time=time,
        event=event,
        covariates=covariates,
        sheet=sheet,
    )
    if labels.outcome is None:
        return panel.predict(values, labels.covariates), None
    evaluation = panel.evaluate(values, labels.outcome, labels.covariates, groups=groups)
    return evaluation.predictions, evaluation
