"""Li and Yang's comparison of logistic models that a user names."""

from collections.abc import Callable, Iterable, Mapping
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.parallel import one_blas_thread
from genequorum.outcomes.binary import Binary
from genequorum.panel import criteria, logistic
from genequorum.panel.comparison_result import ModelComparison
from genequorum.panel.comparison_samples import Samples, held_out_samples, training_samples
from genequorum.panel.formula import Term, read_terms
from genequorum.panel.logistic_model import LogisticModel, fit_model
from genequorum.study.study import Study

Model: TypeAlias = str | Iterable[str]
Models: TypeAlias = Iterable[Model] | Mapping[str, Model]
Fitter: TypeAlias = Callable[[Floats, Floats], LogisticModel]

COVARIATES, FIXED, RANDOM = "covariates only", "fixed probability", "random guess"
_RESERVED = (COVARIATES, FIXED, RANDOM, "set", "observed", "averaged")


class _Fitted(NamedTuple):
    parameters: int
    deviance: float
    separated: bool
    coefficients: dict[str, float]
    probabilities: Floats
    """For the training samples, then the test samples."""


def compare_models(study: Study, models: Models, *, test: Study | None = None) -> ModelComparison:
    """Compare logistic models of two groups by AIC and BIC, beside two models without genes.

    The criteria and tests take the models as given in advance. They flatter genes that were picked
    for their fit to these samples; ``select_panel`` accounts for such a search.

    Parameters
    ----------
    models
        Formulas such as ``"g1 + g3 + g1*g3"`` or lists of genes; a dict gives them names. As in R,
        ``a*b`` is ``a + b + a:b``. Each model has an intercept and the study's covariates.
    test
        Other samples with the same groups. Their values as given are prepared as the study's were.
    """
    return tabulate_models(study, models, test, fit_model)


@one_blas_thread()
def tabulate_models(
    study: Study, models: Models, test: Study | None, fit: Fitter
) -> ModelComparison:
    """``compare_models``, with the rule that fits each model open to the reproduction."""
    outcome = study.units.outcome
    if not isinstance(outcome, Binary) or study.units.adjustment.pairs is not None:
        raise InputError(
            "compare_models fits logistic models, which need two groups of different subjects. "
            "For pairs, survival or a continuous outcome, use select_panel with method='bic'."
        )
    terms = _read_models(models, study)
    genes = list(dict.fromkeys(gene for model in terms.values() for term in model for gene in term))
    sets = {"train": training_samples(study, genes, outcome)}
    if test is not None:
        sets["test"] = held_out_samples(study, genes, outcome, test)

    clinical: list[Term] = [(name,) for name in study.coding.names]
    terms = {name: clinical + model for name, model in terms.items()}
    terms |= {COVARIATES: clinical, FIXED: []} if clinical else {FIXED: []}
    fits = {name: _fit(model, sets, fit) for name, model in terms.items()}
    guesses = np.full_like(fits[FIXED].probabilities, 0.5)
    guessing = float(logistic.deviance(np.zeros(len(outcome)), outcome.y))
    fits[RANDOM] = _Fitted(0, guessing, False, {}, guesses)

    table = _criteria(fits, len(outcome))
    probabilities = np.array([fitted.probabilities for fitted in fits.values()])
    averaged = table["weight"].to_numpy() @ probabilities
    observed = pd.concat(
        pd.DataFrame({"set": part, "observed": samples.y.astype(int)}, samples.values.index)
        for part, samples in sets.items()
    )
    predicted = pd.DataFrame(
        np.vstack([averaged, probabilities]).T, observed.index, ["averaged", *fits]
    )
    return ModelComparison(
        outcome.case,
        table.assign(**_errors(probabilities, observed)),
        _nested_tests(terms, fits),
        pd.DataFrame([fitted.coefficients for fitted in fits.values()], table.index),
        pd.concat([observed, predicted], axis=1).rename_axis("sample"),
        {name: float(value) for name, value in _errors(averaged, observed).items()},
    )


def _read_models(models: Models, study: Study) -> dict[str, list[Term]]:
    if not isinstance(models, Mapping):
        listed = [models] if isinstance(models, str) else list(models)
        models = {
            model if isinstance(model, str) else " + ".join(map(str, model)): model
            for model in listed
        }
    if not models:
        raise InputError("Name at least one model, such as ['A', 'A + B'].")
    if taken := [name for name in models if name in _RESERVED]:
        raise InputError(f"The result already uses the name {name_some(taken)}. Choose another.")
    measured = {*study.measured}
    terms = {str(name): read_terms(model, measured) for name, model in models.items()}
    seen: dict[frozenset[Term], str] = {}
    for name, model in terms.items():
        if (first := seen.setdefault(frozenset(model), name)) != name:
            raise InputError(
                f"{first!r} and {name!r} are the same model, which would count twice in the "
                "average. Keep one."
            )
    return terms


def _fit(terms: list[Term], sets: dict[str, Samples], fit: Fitter) -> _Fitted:
    columns = {part: samples.columns(terms) for part, samples in sets.items()}
    model = fit(columns["train"], sets["train"].y)
    intercept, slopes = model.unscaled(len(terms))
    return _Fitted(
        len(model.coefficients),
        model.deviance,
        model.separated,
        {"(intercept)": intercept} | dict(zip(map(":".join, terms), slopes, strict=True)),
        np.concatenate([model.probability(part) for part in columns.values()]),
    )


def _criteria(fits: dict[str, _Fitted], n: int) -> pd.DataFrame:
    aic = np.array([criteria.aic(fit.deviance, fit.parameters) for fit in fits.values()])
    bic = np.array([criteria.bic(fit.deviance, fit.parameters, n) for fit in fits.values()])
    columns = {
        "parameters": [fit.parameters for fit in fits.values()],
        "deviance": [fit.deviance for fit in fits.values()],
        "aic": aic,
        "delta_aic": aic - aic.min(),
        "bic": bic,
        "delta_bic": bic - bic.min(),
        "weight": special.softmax(-bic / 2),
        "separated": [fit.separated for fit in fits.values()],
    }
    return pd.DataFrame(columns, pd.Index(list(fits), name="model"))


def _errors(probabilities: Floats, observed: pd.DataFrame) -> dict[str, Floats]:
    errors = {}
    for part in observed["set"].unique():
        rows = (observed["set"] == part).to_numpy()
        predicted, y = probabilities[..., rows], observed["observed"].to_numpy()[rows]
        errors[f"{part}_errors"] = wrong = logistic.misclassified(predicted, y)
        errors[f"{part}_accuracy"] = 1 - wrong / len(y)
        errors[f"{part}_mse"] = logistic.squared_error(predicted, y)
    return errors


def _nested_tests(terms: dict[str, list[Term]], fits: dict[str, _Fitted]) -> pd.DataFrame:
    rows = []
    for fuller, simpler in permutations(terms, 2):
        df = fits[fuller].parameters - fits[simpler].parameters
        if df > 0 and {*terms[simpler]} < {*terms[fuller]}:
            statistic = max(fits[simpler].deviance - fits[fuller].deviance, 0.0)
            p = special.chdtrc(df, statistic)
            rows.append((simpler, fuller, statistic, df, p, fits[fuller].separated))
    return pd.DataFrame(rows, columns=["simpler", "fuller", "statistic", "df", "p", "separated"])
