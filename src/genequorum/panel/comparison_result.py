"""The result of comparing logistic models."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from genequorum.core.records import records
from genequorum.plots.averaging import plot_criteria

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison:
    """Li and Yang's table for a set of models. ``result["bic"]`` is a column of ``table``.

    Attributes
    ----------
    table
        Indexed by model, the nulls last: ``parameters``, ``deviance``, ``aic``, ``delta_aic``,
        ``bic``, ``delta_bic``, ``weight`` (exp(-BIC/2), summing to 1), ``separated``, and for
        ``train`` and any ``test`` samples the ``_errors``, ``_accuracy`` and ``_mse``. A predicted
        probability of one half counts as half an error.
    tests
        A likelihood-ratio test for each pair of nested models: ``simpler``, ``fuller``,
        ``statistic``, ``df``, ``p``, and ``separated``, which makes ``p`` rough.
    coefficients
        Models × terms, on the prepared scale; missing where a model lacks the term.
    predictions
        For each training and test sample: its ``set``, the ``observed`` class (1 for ``case``),
        the ``averaged`` probability, and each model's.
    averaged
        The errors of the averaged prediction, named as in ``table``.
    """

    case: str
    table: pd.DataFrame
    tests: pd.DataFrame
    coefficients: pd.DataFrame
    predictions: pd.DataFrame
    averaged: dict[str, float]

    def __getitem__(self, column: str) -> pd.Series:
        return self.table[column]

    @property
    def best(self) -> str:
        """The model with the lowest BIC."""
        return str(self.table["bic"].idxmin())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how far each model is behind the best, by AIC and by BIC."""
        return plot_criteria(self.table, ax)

    def to_dict(self) -> dict[str, Any]:
        return {
            "case": self.case,
            "best": self.best,
            "models": records(self.table),
            "coefficients": {
                model: row.dropna().to_dict() for model, row in self.coefficients.iterrows()
            },
            "tests": records(self.tests),
            "averaged": self.averaged,
            "predictions": records(self.predictions),
        }

    def __repr__(self) -> str:
        shown = self.table.loc[:, ~self.table.columns.str.endswith("accuracy")]
        errors = " and ".join(
            f"{self.averaged[f'{part}_errors']:g} of {count:,} {part} samples"
            for part, count in self.predictions["set"].value_counts(sort=False).items()
        )
        lines = [
            shown.round(3).to_string(),
            f"BIC prefers {self.best}. The average weighted by exp(-BIC/2) misclassifies {errors}.",
        ]
        if self.table["separated"].any():
            lines.append(
                "A separated model has no maximum likelihood: its deviance is the infimum, and its "
                "predictions come from Firth's fit."
            )
        if len(self.tests):
            lines += [
                "Likelihood-ratio tests, valid only for genes chosen without these samples:",
                self.tests.to_string(index=False, float_format="{:.3g}".format),
            ]
        return "\n".join(lines)
