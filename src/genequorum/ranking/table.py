"""The ranked gene table."""

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.study.study import Study, expect_study


def rank_genes(study: Study) -> pd.DataFrame:
    """Rank genes by the strength of their association with the outcome, in either direction.

    Two groups and continuous outcomes use Pearson's correlation, survival the Cox score test.
    Each is adjusted for the study's covariates and pairs.

    Returns
    -------
    DataFrame
        Indexed by gene, strongest first. ``effect`` is on the prepared scale: cases minus
        controls, the slope on a continuous outcome, or a one-step log hazard ratio. ``z`` is the
        score that genes are ranked by (Fisher's z for a correlation), ``statistic`` is t or the
        signed root of the Cox score test, and ``q`` is Benjamini and Hochberg's adjusted ``p``.
    """
    expect_study(study)
    association = study.units.association
    statistic, p = association.test.significance(association.z)
    order = np.argsort(-np.abs(association.z), kind="stable")
    columns = {"effect": association.effect, "z": association.z, "statistic": statistic, "p": p}
    table = pd.DataFrame(
        {"rank": np.arange(1, len(order) + 1)} | {name: v[order] for name, v in columns.items()},
        index=study.genes[order].rename("gene"),
    )
    return table.assign(q=_false_discovery_rates(p[order]))


def _false_discovery_rates(ascending: Floats) -> Floats:
    bounds = ascending * len(ascending) / np.arange(1, len(ascending) + 1)
    return np.minimum.accumulate(bounds[::-1])[::-1]
