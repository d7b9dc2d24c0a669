"""The panel search as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from genequorum.core.arrays import Bools, Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.parallel import one_blas_thread
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.interface import Outcome
from genequorum.outcomes.survival import TimeToEvent
from genequorum.panel.search import Search
from genequorum.panel.training import Training

_TRAINING: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_min_samples": 2}


class _PanelEstimator(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(
        self, *, method: str = "auto", max_genes: int | None = None, random_state: Any = None
    ) -> None:
        self.method = method
        self.max_genes = max_genes
        self.random_state = random_state

    def _search(self, x: Floats, outcome: Outcome, groups: ArrayLike | None) -> Self:
        check_consistent_length(x, outcome, groups)
        labels = np.arange(len(x)) if groups is None else groups
        subjects = np.unique(labels, return_inverse=True)[1]
        training = Training(x, outcome, np.empty((len(x), 0)), subjects)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        with one_blas_thread():
            path = Search(self.method, self.max_genes).run(training, rng)
            self._model = path.model(path.size)
        self.genes_ = self._model.genes
        self.coef_ = np.zeros(x.shape[1])
        self.coef_[self.genes_] = self._model.coefficients
        self.intercept_ = self._model.intercept
        return self

    def _linear_predictor(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        x = validate_data(self, X, reset=False)
        return self._model.predict(x[:, self.genes_], np.empty((len(x), 0)))

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.genes_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class PanelClassifier(ClassifierMixin, _PanelEstimator):  # type: ignore[misc]
    """A logistic model of two groups on a few genes, their number chosen from the data.

    It always fits at least one gene; ``select_panel`` also says whether they beat chance. Values
    are taken as they are, so give it a log-like scale with nothing missing. As a step of a
    Pipeline it keeps the panel's columns.

    Parameters
    ----------
    method
        ``"auto"``: forward selection under shrinkage, calibrated by cross-validation. ``"aic"``,
        ``"bic"``, ``"ebic"``: Li and Yang's screen and stepwise search, without shrinkage.
    max_genes
        The most genes that the panel may have; 50 by default.
    random_state
        Seeds the inner folds.

    Attributes
    ----------
    genes_
        The panel's columns, in the order chosen. ``get_support()`` gives them as a mask.
    coef_, intercept_
        The linear predictor, with one coefficient per column of ``X``: zero outside the panel.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose and fit the panel. ``groups`` names each sample's subject, if subjects repeat."""
        x, y = validate_data(self, X, y, **_TRAINING)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_)} classes"
            raise InputError(
                f"Only binary classification is supported. y has {found} "
                f"({name_some(self.classes_)}); give samples of two."
            )
        return self._search(x, Binary(codes.astype(float)), groups)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds of ``classes_[1]``."""
        return self._linear_predictor(X)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each of ``classes_``."""
        return special.expit(np.outer(self._linear_predictor(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likelier class."""
        is_case = self._linear_predictor(X) > 0
        return self.classes_[is_case.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class PanelRegressor(RegressorMixin, _PanelEstimator):  # type: ignore[misc]
    """A linear model of a quantity on a few genes. See ``PanelClassifier`` for the options."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose and fit the panel. ``groups`` names each sample's subject, if subjects repeat."""
        x, y = validate_data(self, X, y, y_numeric=True, **_TRAINING)
        return self._search(x, Continuous(np.asarray(y, float)), groups)

    def predict(self, X: ArrayLike) -> Floats:
        """The expected value of the outcome."""
        return self._linear_predictor(X)


class PanelSurvival(_PanelEstimator):
    """A Cox model on a few genes. See ``PanelClassifier`` for the options.

    ``y`` has two columns, time and event (1 or true for the event), or is a table or structured
    array with fields ``time`` and ``event``, a scikit-survival array, or a ``Survival``.
    """

    def fit(self, X: ArrayLike, y: Any, groups: ArrayLike | None = None) -> Self:
        """Choose and fit the panel. ``groups`` names each sample's subject, if subjects repeat."""
        x = validate_data(self, X, **_TRAINING)
        outcome = _as_survival(y)
        if not outcome.event.any():
            raise InputError("y has no events, so there is nothing to learn from.")
        return self._search(x, outcome, groups)

    def predict(self, X: ArrayLike) -> Floats:
        """The log hazard ratio against the average training sample: higher is worse."""
        return self._linear_predictor(X)

    def score(self, X: ArrayLike, y: Any) -> float:
        """Harrell's C-index."""
        eta, outcome = self.predict(X), _as_survival(y)
        check_consistent_length(eta, outcome)
        return float(outcome.tallies(eta[:, None], np.zeros(len(eta), int))[0].estimates[0])


def _as_survival(y: Any) -> TimeToEvent:
    fields = getattr(getattr(y, "dtype", None), "names", None) or ()
    if hasattr(y, "time") and hasattr(y, "event"):
        columns = [y.time, y.event]
    elif len(fields) == 2:
        is_event = {name: name == "event" or y.dtype[name].kind == "b" for name in fields}
        columns = [y[name] for name in sorted(fields, key=is_event.__getitem__)]
    else:
        columns = list(np.atleast_2d(y).T)
    try:
        time, event = np.array(columns, float)
        readable = np.isfinite(time).all() and (time >= 0).all() and np.isin(event, (0, 1)).all()
    except (TypeError, ValueError):
        readable = False
    if not readable:
        raise InputError(
            "y needs two columns with nothing missing: times from 0, then events as 1 (or true) "
            "and censoring as 0 (or false)."
        )
    return TimeToEvent(time, event == 1)
