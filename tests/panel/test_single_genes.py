import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

import genequorum as gq
from genequorum.panel.logistic_model import fit_model

R = json.loads((Path(__file__).parents[1] / "papers/r/separation.json").read_text())


def sample(n=60, genes=40, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) < n // 3
    return rng.standard_normal((n, genes)) + np.outer(y, np.linspace(-2, 2, genes)), y


@pytest.mark.parametrize("transform", [np.positive, np.exp, np.round])
def test_matches_statsmodels(transform):
    x, y = sample()
    x = transform(x)
    table = gq.fit_single_genes(x, y)
    overlapping = table[~table["separated"]]
    assert len(overlapping) > 30
    for gene, row in overlapping.iterrows():
        fit = sm.GLM(1.0 * y, sm.add_constant(x[:, gene]), sm.families.Binomial()).fit(tol=1e-12)
        assert row["deviance"] == pytest.approx(fit.deviance, abs=1e-8)
        assert (row["aic"], row["bic"]) == pytest.approx((fit.aic, fit.bic_llf))
        assert [row["intercept"], row["slope"]] == pytest.approx(fit.params, rel=1e-4, abs=1e-5)
        assert row["accuracy"] == pytest.approx(np.mean((fit.fittedvalues > 0.5) == y))


@pytest.mark.parametrize("gene", R["x"])
def test_matches_glm_and_brglm2(gene):
    row, fit = gq.fit_single_genes(pd.DataFrame(R["x"]), R["y"]).loc[gene], R["fits"][gene]
    assert row["separated"] == fit["separated"]
    assert row["deviance"] == pytest.approx(fit["deviance"], abs=1e-6)
    assert [row["intercept"], row["slope"]] == pytest.approx(fit["coefficients"], rel=1e-4)


def test_separating_genes_rank_first_with_the_accuracy_of_the_limit():
    table = gq.fit_single_genes(pd.DataFrame(R["x"]), R["y"])
    assert set(table.index[table["rank"] <= 3]) == {"complete", "falling", "indicator"}
    assert table.loc[["complete", "tied"], "accuracy"].tolist() == [1, 22 / 24]
    assert table["weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize("value", [0, 0.1, -3e30])
def test_a_constant_gene_is_the_null_model(value):
    row = gq.fit_single_genes(np.full((38, 1), value), np.arange(38) < 11).iloc[0]
    assert row["deviance"] == pytest.approx(45.728, abs=1e-3)
    assert (row["slope"], row["separated"], row["accuracy"]) == (0, False, pytest.approx(27 / 38))


@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (-1e200, 0), (1, 1e8)])
def test_scale_changes_nothing(scale, shift):
    x, y = sample()
    plain, wild = gq.fit_single_genes(x, y), gq.fit_single_genes(x * scale + shift, y)
    np.testing.assert_allclose(wild["deviance"], plain["deviance"], atol=1e-5)
    np.testing.assert_allclose(wild["slope"] * scale, plain["slope"], rtol=1e-4)


@pytest.mark.parametrize("size", [1e3, 1e9, 1e30])
def test_a_wild_value_on_its_own_side_is_as_if_absent(size):
    x, y = sample()
    x, case = x[:, -10:], y.argmax()
    expected = gq.fit_single_genes(np.delete(x, case, axis=0), np.delete(y, case))
    x[case] = size
    np.testing.assert_allclose(gq.fit_single_genes(x, y)["deviance"], expected["deviance"])


@pytest.mark.parametrize("size", [30, 1e4, 1e9])
def test_a_wild_value_on_the_wrong_side_matches_a_direct_search(size):
    x, y = sample()
    gene = x[:, -1]
    gene[y.argmax()] = -size

    def deviance(p):
        return 2 * np.logaddexp(0, (1 - 2 * y) * (p[0] + p[1] * gene / size)).sum()

    best = optimize.minimize(deviance, [0, 1], method="Nelder-Mead", options={"fatol": 1e-10})
    assert gq.fit_single_genes(x, y)["deviance"].iloc[-1] == pytest.approx(best.fun, abs=1e-6)


@given(st.integers(0, 10**6), st.integers(2, 14))
def test_tied_values_agree_with_the_linear_programme(seed, n):
    rng = np.random.default_rng(seed)
    y = 1.0 * (rng.permutation(n) < rng.integers(1, n))
    x = rng.integers(0, 4, (n, 4)) ** 3.0
    for column, row in zip(x.T, gq.fit_single_genes(x, y).itertuples(), strict=True):
        model = fit_model(column[:, None], y)
        assert (row.separated, row.deviance) == (model.separated, pytest.approx(model.deviance))


def test_order_is_kept_across_blocks():
    x, y = sample(genes=5000)
    whole = gq.fit_single_genes(x.astype(np.float32), y)
    some = gq.fit_single_genes(x[:, ::-250], y)
    np.testing.assert_allclose(whole["deviance"].iloc[::-250], some["deviance"], rtol=1e-5)


def test_labelled_input_is_joined_by_name():
    x, y = sample(genes=3)
    table = pd.DataFrame(x, [f"s{i}" for i in range(len(x))], ["z", "a", "HLA-DRA"])
    labels = pd.Series(np.where(y, "tumour", "normal"), table.index)
    found = gq.fit_single_genes(table, labels.iloc[::-1])
    assert (found.index.tolist(), found.attrs["case"]) == (["z", "a", "HLA-DRA"], "tumour")
    np.testing.assert_allclose(found["slope"], gq.fit_single_genes(x, y)["slope"])
    swapped = gq.fit_single_genes(table, labels, groups=("normal", "tumour"))
    np.testing.assert_allclose(swapped["slope"], -found["slope"], rtol=1e-5)
    from_study = gq.fit_single_genes(gq.Study(table, labels, scale="as-is"))
    np.testing.assert_allclose(from_study["deviance"], found["deviance"], rtol=1e-5)


def test_samples_without_a_label_are_left_out(caplog):
    x, y = sample(genes=3)
    labels = pd.Series(np.where(y, "Yes", "no"), np.arange(60)[::-1])
    labels.iloc[0] = None
    pd.testing.assert_frame_equal(gq.fit_single_genes(x, labels), gq.fit_single_genes(x[1:], y[1:]))
    assert "with no 'outcome'" in caplog.text


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([[1], [np.nan], [3]], [0, 1, 1], "missing or infinite"),
        ([[np.inf], [np.inf], [np.inf]], [0, 1, 1], "missing or infinite"),
        ([["a"], ["b"], ["c"]], [0, 1, 1], "table of numbers"),
        ([1, 2, 3], [0, 1, 1], "samples × genes"),
        ([[1], [2], [3]], [0, 1], "one value for each"),
        ([[1], [2], [3]], [0, 1, 2], "has 3 groups"),
        ([[1], [2], [3]], ["a", None, "a"], "only one group"),
        (pd.DataFrame({"g": [1, 2]}, ["a", "b"]), pd.Series([0, 1]), "do not match"),
    ],
)
def test_bad_input_is_refused(x, y, message):
    with pytest.raises(gq.InputError, match=message):
        gq.fit_single_genes(x, y)
