"""Li and Yang's first step: a logistic regression on each gene alone."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.outcomes.binary import Binary
from genequorum.panel import criteria
from genequorum.panel.single_genes_kernel import fit_each_gene
from genequorum.study.study import Study

PARAMETERS = 2


def fit_single_genes(x: Any, y: Any = None, *, case: Any = None) -> pd.DataFrame:
    """Fit one logistic regression per gene, all in one pass.

    Parameters
    ----------
    x
        Samples × genes, as an array or DataFrame with nothing missing; the values are taken as they
        are. Or a Study of two groups, without ``y``; its covariates are not used.
    y
        Two labels, as numbers or text. A Series is joined to a DataFrame by name.
    case
        The label whose probability is modelled. By default it is the one that sorts last.

    Returns
    -------
    DataFrame
        A row per gene, in column order: ``rank`` (by deviance), ``deviance``, ``aic``, ``bic``,
        ``delta_aic``, ``delta_bic``, ``weight`` (exp(-BIC/2), summing to 1), ``accuracy`` (on these
        samples), ``separated``, ``intercept`` and ``slope``. A gene that separates the classes,
        even with ties at the boundary, has no maximum likelihood: its deviance and accuracy are
        the limits, and its coefficients are Firth's. ``attrs["case"]`` is the modelled label.
    """
    values, genes, outcome = _from_study(x, y) if isinstance(x, Study) else _from_arrays(x, y)
    if case is not None and str(case) not in (outcome.case, outcome.control):
        raise InputError(f"case must be {outcome.case!r} or {outcome.control!r}; got {case!r}.")
    swapped = case is not None and str(case) == outcome.control
    fits = fit_each_gene(values, 1 - outcome.y if swapped else outcome.y)
    rank = np.empty(len(genes), int)
    rank[np.argsort(fits.deviance, kind="stable")] = np.arange(1, len(genes) + 1)
    behind = fits.deviance - fits.deviance.min()
    columns = {
        "rank": rank,
        "deviance": fits.deviance,
        "aic": criteria.aic(fits.deviance, PARAMETERS),
        "bic": criteria.bic(fits.deviance, PARAMETERS, len(values)),
        "delta_aic": behind,
        "delta_bic": behind,
        "weight": special.softmax(-behind / 2),
        "accuracy": 1 - fits.errors / len(values),
        "separated": fits.separated,
        "intercept": fits.intercept,
        "slope": fits.slope,
    }
    table = pd.DataFrame(columns, genes.set_names("gene") if genes.nlevels == 1 else genes)
    table.attrs["case"] = outcome.control if swapped else outcome.case
    return table


def _from_study(study: Study, y: Any) -> tuple[Floats, pd.Index, Binary]:
    units = study.units
    if y is not None:
        raise InputError("A Study has its own outcome; leave y out.")
    if not isinstance(units.outcome, Binary) or units.adjustment.pairs is not None:
        raise InputError(
            "Logistic regression needs two groups of different subjects. For pairs, survival or a "
            "continuous outcome, use rank_genes."
        )
    return units.x, study.genes, units.outcome


def _from_arrays(x: Any, y: Any) -> tuple[Floats, pd.Index, Binary]:
    if isinstance(x, pd.DataFrame) and isinstance(y, pd.Series) and not y.index.equals(x.index):
        y = _join(y, x.index)
    try:
        values = np.asarray(x)
        values = values if values.dtype.kind in "fiu" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"x must be a table of numbers: {error}.") from error
    labels = np.asarray(y)
    if values.ndim != 2 or not values.size or labels.shape != values.shape[:1]:
        raise InputError(
            f"x must be samples × genes and y one label per sample; got shapes {values.shape} and "
            f"{labels.shape}."
        )
    codes, groups = pd.factorize(labels, sort=True)
    if (codes < 0).any():
        raise InputError(f"y is missing for {(codes < 0).sum():,} samples. Leave them out.")
    if len(groups) != 2:
        raise InputError(f"y must have two groups; it has {len(groups):,}: {name_some(groups)}.")
    genes = x.columns if isinstance(x, pd.DataFrame) else pd.RangeIndex(values.shape[1])
    return values, genes, Binary(codes.astype(float), str(groups[1]), str(groups[0]))


def _join(y: pd.Series, samples: pd.Index) -> pd.Series:
    y, names = y.rename(index=str), samples.astype(str)
    if y.index.has_duplicates:
        raise InputError(f"y names a sample twice: {name_some(y.index[y.index.duplicated()])}.")
    if len(absent := names.difference(y.index)):
        raise InputError(
            f"y has no label for {name_some(absent)}; its samples are {name_some(y.index)}. Use "
            "the same names, or pass y.to_numpy() to join by position."
        )
    return y.loc[names]
