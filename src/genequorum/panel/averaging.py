"""Li and Yang's average of single-gene logistic models, as a scikit-learn classifier."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.panel import logistic
from genequorum.panel.averaging_weights import effective_number, relative_weights
from genequorum.panel.search import check_count
from genequorum.panel.single_genes_kernel import Steps, fit_each_gene
from genequorum.plots.averaging import plot_error_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class AveragedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A weighted average of the probabilities from the best single-gene logistic models.

    Values are taken as they are, with nothing missing. The models are fitted without shrinkage to
    genes picked for their fit, so the probabilities tend to be overconfident.

    Parameters
    ----------
    weights
        ``"likelihood"`` (exp(-BIC/2)), ``"accuracy"`` (on the training samples) or ``"equal"``.
    n_models
        How many genes to average, in order of deviance; None for all.
    separated
        How a gene that separates the classes predicts. ``"firth"``: by Firth's finite fit.
        ``"limit"``: 0 or 1 on either side of the gap, as in the paper.

    Attributes
    ----------
    genes_
        The columns that are averaged, the best first.
    weights_, intercepts_, slopes_, separated_
        For each of those genes. The weights sum to 1.
    effective_number_
        The sum of the weights over the largest: how many genes the average amounts to.
    """

    def __init__(
        self, weights: str = "likelihood", *, n_models: int | None = 25, separated: str = "firth"
    ) -> None:
        self.weights = weights
        self.n_models = n_models
        self.separated = separated

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit every gene, and weigh the best."""
        if self.n_models is not None:
            check_count("The number of models (n_models)", self.n_models, 1)
        if self.separated not in ("firth", "limit"):
            raise InputError(f"separated must be 'firth' or 'limit'; got {self.separated!r}.")
        x, y = validate_data(self, X, y, dtype=[np.float64, np.float32], ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} class(es): "
                f"{name_some(self.classes_)}. Give samples of two."
            )
        cases = codes.astype(float)
        fits = fit_each_gene(x, cases)
        self.genes_ = best = np.argsort(fits.deviance, kind="stable")[: self.n_models]
        weights = relative_weights(
            self.weights, fits.deviance[best], 1 - fits.errors[best] / len(x)
        )
        self.weights_ = weights / weights.sum()
        self.effective_number_ = effective_number(weights)
        self.intercepts_, self.slopes_ = fits.intercept[best], fits.slope[best]
        self.separated_ = fits.separated[best]
        self._stepped = self.separated_ & (self.separated == "limit")
        self._steps = Steps.fit(x[:, best[self._stepped]], cases)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The averaged probability of each of ``classes_``."""
        case = np.minimum(self._weighted_probabilities(X).sum(axis=1), 1)
        return np.column_stack([1 - case, case])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likelier class."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def error_curve(self, X: ArrayLike, y: ArrayLike) -> pd.DataFrame:
        """The error on these samples of the average of the best 1, 2, ... models.

        Returns
        -------
        DataFrame
            Indexed by ``n_models``: ``errors`` (a count), ``error_rate`` and ``mse``.
        """
        averages = (self._weighted_probabilities(X).cumsum(axis=1) / self.weights_.cumsum()).T
        labels = np.asarray(y)
        if labels.shape != averages.shape[1:] or not np.isin(labels, self.classes_).all():
            raise InputError(f"y needs one label per sample, from {name_some(self.classes_)}.")
        cases = (labels == self.classes_[1]).astype(float)
        errors = logistic.misclassified(averages, cases)
        columns = {
            "errors": errors,
            "error_rate": errors / len(cases),
            "mse": logistic.squared_error(averages, cases),
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(averages) + 1, name="n_models"))

    def plot_error_curve(self, X: ArrayLike, y: ArrayLike, ax: "Axes | None" = None) -> "Axes":
        """Draw the mean squared error against the number of models."""
        return plot_error_curves({self.weights: self.error_curve(X, y)}, "mse", ax)

    def _weighted_probabilities(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        x = validate_data(self, X, reset=False)[:, self.genes_]
        probabilities = special.expit(self.intercepts_ + self.slopes_ * x)
        probabilities[:, self._stepped] = self._steps.probability(x[:, self._stepped])
        return probabilities * self.weights_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
