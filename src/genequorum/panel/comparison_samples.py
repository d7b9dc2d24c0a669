"""The few columns of a study, and of its test samples, that named models use."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.outcomes.binary import Binary
from genequorum.panel.formula import Term
from genequorum.study.columns import label_key
from genequorum.study.study import Study


class Samples(NamedTuple):
    """Prepared genes and coded covariates, by name, and which samples are cases."""

    values: pd.DataFrame
    y: Floats

    def columns(self, terms: list[Term]) -> Floats:
        products = [self.values[list(term)].to_numpy(float).prod(axis=1) for term in terms]
        return np.reshape(products, (len(terms), len(self.y))).T


def training_samples(study: Study, genes: list[str], outcome: Binary) -> Samples:
    """One row per subject, with its replicates pooled under the name of the first."""
    if clash := {*genes} & {*study.coding.names}:
        raise InputError(f"{name_some(clash)} is both a gene and a covariate. Rename one.")
    names = study.samples
    if study.subjects is not None:
        names = names[np.unique(study.subjects, return_index=True)[1]]
    values = np.hstack(
        [study.units.x[:, _positions(study, genes)], study.units.adjustment.covariates]
    )
    return Samples(pd.DataFrame(values, names, [*genes, *study.coding.names]), outcome.y)


def held_out_samples(study: Study, genes: list[str], outcome: Binary, test: Study) -> Samples:
    """The test samples, prepared and coded by what was learnt from the study alone."""
    if not isinstance(test, Study) or not isinstance(test.outcome, Binary):
        raise InputError("test must be a Study with the same two groups as the training study.")
    if absent := [gene for gene in genes if gene not in test.measured]:
        raise InputError(f"The test samples lack {name_some(absent)}.")
    preparation, inputs = study.preparation.restrict(_positions(study, genes))
    found = test.measured.get_indexer(study.measured[inputs])
    given = np.where(found >= 0, test.values[:, found], np.nan)
    if warning := preparation.scale_warning(given):
        warning.announce()
    x = preparation.transform(given)
    values = np.hstack([x, study.coding.transform(_covariates_as_given(test, study))])
    labels = [label_key(label) for label in (test.outcome.case, test.outcome.control)]
    known = [label_key(label) for label in (outcome.case, outcome.control)]
    if sorted(labels) != sorted(known):
        raise InputError(
            f"The study has {outcome.describe()}, but the test samples have "
            f"{test.outcome.describe()}. Use the same two labels."
        )
    y = test.outcome.y if labels == known else 1 - test.outcome.y
    return Samples(pd.DataFrame(values, test.samples, [*genes, *study.coding.names]), y)


def _positions(study: Study, genes: list[str]) -> Ints:
    if dropped := [gene for gene in genes if gene not in study.genes]:
        raise InputError(
            f"The study left out {name_some(dropped)} as constant, barely expressed or mostly "
            "missing. Choose other genes."
        )
    return study.genes.get_indexer(genes)


def _covariates_as_given(test: Study, study: Study) -> pd.DataFrame:
    """Undo the test study's own coding, whose levels need not be the training study's."""
    if absent := [name for name in study.coding.levels if name not in test.coding.levels]:
        raise InputError(f"The test study lacks the covariates {name_some(absent)}. Add them.")
    table, start = pd.DataFrame(index=test.samples), 0
    for name, levels in test.coding.levels.items():
        width = 1 if levels is None else len(levels) - 1
        coded, start = test.covariates[:, start : start + width], start + width
        codes = coded @ np.arange(1, width + 1)
        table[name] = codes if levels is None else np.array(levels)[codes.astype(int)]
    return table
