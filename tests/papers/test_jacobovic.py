import json

import joblib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import genequorum as gq
from genequorum.papers.jacobovic import SparseModel
from genequorum.papers.jacobovic_reproduction import reproduce_jacobovic
from genequorum.ranking.lists import overlap

REPLICATES = 400
SMALL_MODELS = pytest.mark.parametrize(
    ("n", "genes", "informative"), [(4, 40, 8), (10, 100, 30), (80, 100, 5), (12, 30, 2)]
)


def brute_force_z(n, genes, informative, rng):
    x = rng.standard_normal((n, genes))
    x -= x.mean(axis=0)
    y = x[:, :informative].sum(axis=1)
    return np.arctanh(y @ x / np.linalg.norm(x, axis=0) / np.linalg.norm(y))


@SMALL_MODELS
def test_z_has_the_joint_distribution_of_brute_force(n, genes, informative):
    rng = np.random.default_rng(0)
    quick = np.array([SparseModel(genes, informative).draw_z(n, rng) for _ in range(2000)])
    slow = np.array([brute_force_z(n, genes, informative, rng) for _ in range(2000)])
    for summary in (
        lambda z: z[:, 0],
        lambda z: z[:, informative - 1],
        lambda z: z[:, :informative].mean(axis=1),
        lambda z: z[:, :informative].var(axis=1),
        lambda z: np.abs(z[:, informative:]).max(axis=1),
        lambda z: z[:, informative:].mean(axis=1),
    ):
        assert stats.ks_2samp(summary(quick), summary(slow)).pvalue > 0.001


@SMALL_MODELS
def test_both_arms_match_brute_force(n, genes, informative):
    rng, count = np.random.default_rng(0), 3000
    arms = {"direct": [], "approximated": []}
    for _ in range(count):
        z = brute_force_z(n, genes, informative, rng)
        arms["direct"].append(overlap(z, 1.0 * (np.arange(genes) < informative), informative))
        effects, noise = rng.standard_normal((2, genes))
        sigma = np.sqrt(max(z.var(ddof=1) - 1 / (n - 3), 0))
        observed = sigma * effects + noise / np.sqrt(n - 3)
        arms["approximated"].append(overlap(observed, effects, informative))
    found = gq.simulate_overlap(n, genes=genes, informative=informative, replicates=count, rng=1)
    for arm, shares in arms.items():
        error = 4 * np.std(shares) * np.sqrt(2 / count)
        assert found.loc[0, arm] == pytest.approx(np.mean(shares), abs=error)
        assert found.loc[0, f"{arm}_sd"] == pytest.approx(np.std(shares), abs=error)


def test_one_informative_gene_is_the_outcome_itself():
    assert gq.simulate_overlap([10], genes=50, informative=1, rng=0).loc[0, "direct"] == 1


def test_threads_do_not_change_the_result():
    results = []
    for workers in (1, 3):
        with joblib.parallel_config(n_jobs=workers):
            results.append(gq.simulate_overlap([50, 20], genes=500, replicates=60, rng=3))
    pd.testing.assert_frame_equal(*results)
    assert results[0]["n"].tolist() == [50, 20]


@pytest.mark.parametrize(
    "bad", [{"n": 3}, {"n": []}, {"n": [60.5]}, {"replicates": 0}, {"genes": 150}, {"genes": 1e12}]
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(gq.InputError):
        gq.simulate_overlap(**{"n": 60} | bad)


@pytest.fixture(scope="module")
def reproduction():
    return reproduce_jacobovic(replicates=REPLICATES, rng=0)


def test_figure_2_matches_the_reference(reproduction, shared):
    reference = pd.read_csv(shared / "reference" / "jacobovic_figure2.csv", index_col="n")
    found = reproduction.curves.set_index("n").loc[reference.index]
    for arm in ("direct", "approximated"):
        error = 4 * reference[f"{arm}_sd"] / np.sqrt(REPLICATES)
        for column in (arm, f"{arm}_sd", f"{arm}_formula"):
            expected = reference[column.removesuffix("_formula")]
            assert ((found[column] - expected).abs() < error).all(), column
    np.testing.assert_allclose(
        found["negative_variance"], reference["negative_variance"], atol=0.08
    )


@pytest.mark.parametrize(("arm", "n"), [("direct", 910), ("approximated", 96_000)])
def test_where_each_arm_reaches_one_half(reproduction, arm, n):
    curves = reproduction.curves
    nearest = curves.loc[(curves[arm] - 0.5).abs().idxmin()]
    assert (nearest["n"], nearest[arm]) == pytest.approx((n, 0.5), rel=0.015)


def test_the_claims_hold_and_the_figures_draw(reproduction):
    assert json.loads(json.dumps(reproduction.to_dict(), allow_nan=False))["agrees"]
    assert "5 of 5 published results agree" in str(reproduction)
    assert [draw(Figure().subplots()).has_data() for draw in reproduction.figures.values()] == [
        True
    ] * 3
