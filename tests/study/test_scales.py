"""Small and unusual matrices under the default scale."""

import numpy as np
import pytest

import genequorum as gq

Y = np.arange(40) % 2


def levels(rng, shape, middle, between, within):
    return rng.normal(rng.normal(middle, between, shape[1]), within, shape)


def with_ages(rng, shape):
    values = levels(rng, shape, 8, 1, 1)
    values[:, 0] = rng.uniform(50, 90, shape[0])
    return values


MAKERS = {
    "two reads": ("counts", lambda rng, shape: rng.poisson(2, shape)),
    "five reads": ("counts", lambda rng, shape: rng.poisson(5, shape)),
    "overdispersed": ("counts", lambda rng, shape: rng.negative_binomial(5, 0.6, shape)),
    "low fpkm": ("unlogged", lambda rng, shape: 2 ** levels(rng, shape, 0, 1.5, 0.8)),
    "fold changes": ("unlogged", lambda rng, shape: rng.lognormal(0, 0.8, shape)),
    "logged low fpkm": ("log", lambda rng, shape: np.log2(1 + 2 ** levels(rng, shape, -2, 2, 1))),
    "rounded logs": ("log", lambda rng, shape: levels(rng, shape, 8, 2, 1).round()),
    "whole ct values": ("log", lambda rng, shape: levels(rng, shape, 27, 3, 1).round()),
    "staining scores": ("log", lambda rng, shape: rng.integers(0, 4, shape)),
    "logs beside ages": ("log", with_ages),
}


@pytest.mark.parametrize("shape", [(20, 60), (40, 300)])
@pytest.mark.parametrize("name", MAKERS)
def test_scale_of_a_small_matrix(name, shape):
    scale, make = MAKERS[name]
    for seed in range(3):
        study = gq.Study(make(np.random.default_rng(seed), shape), Y[: shape[0]])
        assert study.preparation.scale == scale
        assert len(study.genes) > 0.9 * shape[1]


@pytest.mark.parametrize("reads", [1, 2.5, 50])
def test_fivefold_depth_makes_no_hits_however_shallow(reads):
    counts = np.random.default_rng(0).poisson(reads * (1 + 4 * Y[:, None]), (40, 300))
    study = gq.Study(counts, Y)
    assert (gq.rank_genes(study)["q"] < 0.05).sum() <= 5
    stored = type(study.preparation).from_dict(study.preparation.to_dict())
    np.testing.assert_allclose(stored.transform(study.values[:1]), study.x[:1], rtol=1e-6)


def test_library_sizes_do_not_make_a_constant_gene_vary():
    counts = np.random.default_rng(0).poisson(100 * (1 + Y[:, None]), (40, 60)).astype(float)
    counts[:, :2] = 50
    counts[0, 1] = np.nan
    assert list(gq.Study(counts, Y).genes) == list(map(str, range(2, 60)))


def test_a_few_genes_are_not_divided_by_their_own_total():
    counts = np.random.default_rng(0).poisson(np.column_stack([100 + 300 * Y, [100] * 40]))
    effects = gq.rank_genes(gq.Study(counts, Y))["effect"]
    np.testing.assert_allclose(effects, [2, 0], atol=0.15)


def test_logged_samples_among_unlogged_ones_are_named(table, y, said):
    table.iloc[5:] = 2 ** table.iloc[5:]
    assert "in 5 samples ('s0'" in said(gq.Study(table, y), warnings=True)


def test_logs_of_unnormalised_counts_draw_a_warning(table, y, said):
    assert "same way" in said(gq.Study(table.add(2 * y, axis=0), y), warnings=True)


def test_a_sample_with_hardly_any_values_is_left_out(table, y):
    table.iloc[3, 4:] = np.nan
    table.iloc[4, 30:] = np.nan
    assert list(table.index.difference(gq.Study(table, y).samples)) == ["s3"]
