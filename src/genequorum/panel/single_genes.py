"""Li and Yang's first step: a logistic regression on each gene alone."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.interface import Outcome
from genequorum.panel import criteria
from genequorum.panel.single_genes_kernel import fit_each_gene
from genequorum.study.columns import Groups, as_names
from genequorum.study.responses import read_outcome
from genequorum.study.study import Study

PARAMETERS = 2


def fit_single_genes(x: Any, y: Any = None, *, groups: Groups = None) -> pd.DataFrame:
    """Fit one logistic regression per gene, all in one pass.

    Parameters
    ----------
    x
        Samples × genes, as an array or DataFrame with nothing missing; the values are taken as they
        are. Or a Study of two groups, without ``y``; its covariates are not used.
    y
        Two labels, as numbers or text, read as ``Study`` reads them. A Series is joined to a
        DataFrame by name, and samples without a label are left out.
    groups
        The case, whose probability is modelled, and the control.

    Returns
    -------
    DataFrame
        A row per gene, in column order: ``rank`` (by deviance), ``deviance``, ``aic``, ``bic``,
        ``delta_aic``, ``delta_bic``, ``weight`` (exp(-BIC/2), summing to 1), ``accuracy`` (on these
        samples), ``separated``, ``intercept`` and ``slope``. A gene that separates the classes,
        even with ties at the boundary, has no maximum likelihood: its deviance and accuracy are
        the limits, and its coefficients are Firth's. ``attrs["case"]`` is the modelled label.
    """
    values, genes, outcome = (_from_study if isinstance(x, Study) else _from_arrays)(x, y, groups)
    if not isinstance(outcome, Binary) or np.ptp(outcome.y) == 0:
        raise InputError(
            f"Logistic regression needs samples of two groups; the outcome has "
            f"{outcome.describe()}. For survival or a quantity, use rank_genes."
        )
    fits = fit_each_gene(values, outcome.y)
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
    table.attrs["case"] = outcome.case
    return table


def _from_study(study: Study, y: Any, groups: Groups) -> tuple[Floats, pd.Index, Outcome]:
    if y is not None or groups is not None:
        raise InputError("A Study has its own outcome; leave out y and groups.")
    if study.units.adjustment.pairs is not None:
        raise InputError("Logistic regression cannot use a paired design. Use rank_genes.")
    return study.units.x, study.genes, study.units.outcome


def _from_arrays(x: Any, y: Any, groups: Groups) -> tuple[Floats, pd.Index, Outcome]:
    try:
        values = np.asarray(x)
        values = values if values.dtype.kind in "fiu" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"x must be a table of numbers: {error}.") from error
    if values.ndim != 2 or not values.size:
        raise InputError(f"x must be samples × genes; got the shape {values.shape}.")
    if isinstance(x, pd.DataFrame):
        samples, genes = x.axes
    else:
        samples, genes = map(pd.RangeIndex, values.shape)
        y = y.reset_index(drop=True) if isinstance(y, pd.Series) else y
    plain = isinstance(y, np.ndarray) and y.shape == (len(values),) and y.dtype.kind in "biuf"
    if plain and groups is None and set(y.tolist()) == {0, 1}:
        return values, genes, Binary(y.astype(float))  # spares the reading of labels
    outcome, rows, notes = read_outcome(y, as_names(samples), groups=groups, kind="binary")
    for note in notes:
        note.announce()
    return values if len(rows) == len(values) else values[rows], genes, outcome
