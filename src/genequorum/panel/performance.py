"""Estimates with intervals, and the verdict on whether the genes predict anything."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import Outcome
from genequorum.outcomes.metrics import Tally
from genequorum.panel.validation import Validation

# In cross-validation two samples meet twice, each once in the other's training set. Where a model
# is mostly fitted noise, that doubles the variance that independent test samples would have.
CROSS_VALIDATION_INFLATION = 2.0
# Luck has a long tail in cross-validation: at 0.9, a tenth of small studies of noise would pass.
_VERDICT_LEVEL = 0.95
_NEGLIGIBLE_GAIN = 0.03


@dataclass(frozen=True, eq=False)
class Scorer:
    """Measures predictions of one outcome, counting errors by subject."""

    outcome: Outcome
    subjects: Ints
    level: float
    inflation: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise InputError(f"The level must lie between 0 and 1, as 0.9 does; got {self.level}.")

    def tallies(self, eta: Floats, folds: Ints) -> list[Tally]:
        """Each measure of repeats × samples × predictors, summed over the repeats."""
        repeats = [self.outcome.tallies(*repeat) for repeat in zip(eta, folds, strict=True)]
        return [reduce(add, measure) for measure in zip(*repeats, strict=True)]

    def performance(self, eta: Floats, folds: Ints) -> pd.DataFrame:
        """A row per measure of one predictor, given as repeats × samples."""
        tallies = self.tallies(eta[..., None], folds)
        table = pd.concat([self.intervals(tally).assign(chance=tally.chance) for tally in tallies])
        return table.set_axis(pd.Index([tally.name for tally in tallies], name="metric"))

    def intervals(self, tally: Tally) -> pd.DataFrame:
        """A row per predictor."""
        size = tally.size * len(np.unique(self.subjects)) / len(self.subjects)
        rows = [
            [estimate, *tally.bounds(estimate, variance, size, self._z)]
            for estimate, variance in zip(
                tally.estimates, self._variances(tally.errors), strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["estimate", "low", "high"])

    def gain(self, validation: Validation) -> dict[str, float]:
        """The main measure of the covariates alone, and what the genes add to it."""
        both = np.stack([validation.by_size[..., 0], validation.chosen], axis=-1)
        tally = self.tallies(both, validation.folds)[0]
        gain, reach = self._last_step(tally)
        alone = float(tally.estimates[0])
        return {"alone": alone, "estimate": gain, "low": gain - reach, "high": gain + reach}

    def learning_curve(self, validation: Validation) -> tuple[pd.DataFrame, str]:
        """The main measure against the number of training samples, and what it suggests."""
        tally = self.tallies(validation.by_samples, validation.folds)[0]
        sizes = validation.training_sizes
        table = self.intervals(tally).set_axis(pd.Index(sizes, name="samples"))
        if len(sizes) == 1:
            return table, "There are too few samples to see whether more would help."
        gain, reach = self._last_step(tally)
        if gain > reach:
            reading = "More samples would probably help"
        elif gain + reach < _NEGLIGIBLE_GAIN:
            reading = "More samples would probably add little"
        else:
            reading = "This study cannot tell whether more samples would help"
        return table, (
            f"{reading}: going from {sizes[-2]:,} to {sizes[-1]:,} training samples changed the "
            f"{tally.name} by {gain:+.2f} ({gain - reach:+.2f} to {gain + reach:+.2f})."
        )

    def genes_help(self, covariates: Floats, validation: Validation) -> bool:
        """Whether the panel beats chance or, if there are any, the covariates alone."""
        strict = replace(self, level=_VERDICT_LEVEL)
        if covariates.size:
            return self.gain(validation)["estimate"] > 0 and strict._adds_to(covariates, validation)
        main = strict.performance(validation.chosen, validation.folds).iloc[0]
        return bool(main["low"] > main["chance"])

    def _last_step(self, tally: Tally) -> tuple[float, float]:
        """The last predictor's score less that of the one before, and half its interval."""
        variance = self._variances(np.diff(tally.errors))[-1]
        return float(np.diff(tally.estimates)[-1]), float(self._z * np.sqrt(variance))

    def _adds_to(self, covariates: Floats, validation: Validation) -> bool:
        """Whether the genes' score, on unseen samples, explains what the covariates leave.

        This score test has far more power than the interval of a difference in AUC or C-index.
        """
        terms = np.zeros(len(self.subjects))
        for folds, alone, score in zip(
            validation.folds, validation.by_size[..., 0], validation.gene_scores, strict=True
        ):
            own = Adjustment(covariates, folds).remove(score)
            spreads = np.sqrt(np.bincount(folds, own**2) / np.bincount(folds))
            terms += self.outcome.residuals(alone) * own / np.where(spreads, spreads, 1)[folds]
        return bool(terms.sum() > self._z * np.sqrt(self._variances(terms[:, None])[0]))

    def smallest_as_good(self, by_size: Tally, sizes: list[int]) -> int:
        """The least size within one standard error of the best, the errors being paired."""
        estimates, errors = by_size.estimates[1:], by_size.errors[:, 1:]
        best = estimates.argmax()
        spread = np.sqrt(self._variances(errors - errors[:, [best]]))
        return sizes[1 + int(np.argmax(estimates >= estimates[best] - spread))]

    @property
    def _z(self) -> float:
        return float(special.ndtri((1 + self.level) / 2) * np.sqrt(self.inflation))

    def _variances(self, errors: Floats) -> Floats:
        by_subject = np.zeros((self.subjects.max() + 1, errors.shape[1]))
        np.add.at(by_subject, self.subjects, errors)
        return np.square(by_subject).sum(axis=0)


def describe_performance(performance: pd.DataFrame, level: float) -> str:
    """Such as ``AUC 0.91 (90% interval 0.85 to 0.95; chance 0.50), Brier score 0.11 (...)``."""
    return ", ".join(
        f"{row.Index} {row.estimate:.2f} ({'' if i else f'{100 * level:g}% interval '}"
        f"{row.low:.2f} to {row.high:.2f}; chance {row.chance:.2f})"
        for i, row in enumerate(performance.itertuples())
    )
