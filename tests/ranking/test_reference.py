"""Agreement with limma and survival; reference/make.R writes the stored values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genequorum as gq

REFERENCE = Path(__file__).parent / "reference"
SURVIVAL = {"time": "time", "event": "event"}
DESIGNS = {
    "groups": {"outcome": "group"},
    "groups adjusted": {"outcome": "group", "covariates": ["age", "site"]},
    "paired": {"outcome": "group", "subject": "patient"},
    "paired adjusted": {"outcome": "group", "subject": "patient", "covariates": ["dose"]},
    "continuous adjusted": {"outcome": "dose", "covariates": ["age", "site"]},
    "survival": SURVIVAL,
    "survival adjusted": SURVIVAL | {"covariates": ["age", "site"]},
}


@pytest.mark.parametrize("design", DESIGNS)
def test_ranking_agrees_with_r(design):
    files = REFERENCE / "expression.csv", REFERENCE / "samples.csv"
    table = gq.rank_genes(gq.read_study(*files, scale="as-is", **DESIGNS[design]))
    expected = pd.read_csv(REFERENCE / "expected.csv", comment="#", index_col=[0, 1]).loc[design]
    expected = expected.sort_values("p")
    assert list(table.index) == list(expected.index)
    np.testing.assert_allclose(table[expected.columns], expected, rtol=2e-4, atol=1e-6)


@pytest.mark.parametrize(
    ("cohort", "outcome", "leaders", "within"),
    [
        ("tcga_luad", "KEAP1_mut", {"TRIM16L", "PGD", "SRXN1"}, 10),
        ("tcga_brca_1500", "er", {"GATA3"}, 1),
        ("chiaretti_all", "bcr_abl", {"1636_g_at"}, 1),
    ],
)
def test_known_genes_lead(shared, cohort, outcome, leaders, within):
    assert leaders <= set(top(shared, cohort, outcome=outcome)[:within])


def test_adjusting_for_a_real_batch_removes_control_probes(shared):
    def controls(**options):
        return top(shared, "lenz_dlbcl", outcome="event", **options)[:10].str.startswith("AFFX")

    assert controls().sum() == 4
    assert controls(covariates=["arm_inferred"]).sum() == 0


def top(shared, cohort, **options):
    folder = shared / "data" / cohort
    study = gq.read_study(folder / "expression.parquet", folder / "samples.csv", **options)
    return gq.rank_genes(study).index
