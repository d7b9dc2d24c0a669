"""Raw counts; reference/make.R writes edgeR's values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genequorum as gq
from genequorum.study.preparation import Preparation

REFERENCE = Path(__file__).parent / "reference"


def simulate(depths, genes=3000):
    rng = np.random.default_rng(0)
    means = np.outer(depths, np.exp(rng.normal(5, 2, genes)))
    return rng.poisson(means * rng.gamma(10, 0.1, means.shape)).astype(np.float32)


def test_tmm_and_log_cpm_agree_with_edger():
    counts = pd.read_csv(REFERENCE / "counts.csv", index_col=0).T
    expected = pd.read_csv(REFERENCE / "log_cpm.csv", index_col=0, comment="#").T
    study = gq.Study(counts, [0] * 4 + [1] * 4)
    assert list(study.genes) == list(expected.columns) != list(counts.columns)
    np.testing.assert_allclose(study.x, expected, atol=2e-5)


@pytest.mark.parametrize("fractional", [False, True])
def test_depth_that_differs_between_groups_creates_no_hits(fractional):
    y = np.arange(40) % 2
    counts = simulate(1 + 3 * y) * (1.013 if fractional else 1)
    assert (gq.rank_genes(gq.Study(counts, y, scale="as-is"))["q"] < 0.05).mean() > 0.5
    assert (gq.rank_genes(gq.Study(counts, y))["q"] < 0.01).sum() == 0


def test_a_marker_of_a_rare_group_survives_the_filter():
    y = np.arange(200) < 4
    counts = simulate(np.ones(200), 100)
    counts[:, 7] = 500 * y + y * np.arange(200) * 50
    assert gq.rank_genes(gq.Study(counts, y)).index[0] == "7"


def test_an_empty_library_is_left_out_by_name(said):
    counts = simulate([0] + [1] * 19, 100)
    assert "or hardly any: '0'" in said(gq.Study(counts, np.arange(20) % 2))


def test_folds_normalise_almost_as_the_whole_fit_does():
    counts = simulate(np.linspace(1, 4, 20), 12_000)
    whole = Preparation.fit(counts, "auto")
    difference = whole.refit(counts).transform(counts) - whole.transform(counts)
    assert np.abs(difference.mean(axis=1)).max() < 0.1
