import json
import runpy
from pathlib import Path

import joblib
import numpy as np
import pytest
from matplotlib.figure import Figure

import genequorum as gq

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "assumption_checks.py"))
pilot, jacobovic = BENCHMARK["pilot"], BENCHMARK["jacobovic"]
VIOLATED, NOT_FOUND, TOO_FEW = "violated", "no violation found", "too few samples to tell"


def check(make, seed=0, **options):
    return gq.check_assumptions(make(np.random.default_rng(seed), **options), rng=seed)


def verdicts(result):
    return [one.verdict for one in result]


def test_jacobovics_model_is_caught_at_600_samples():
    result = check(jacobovic, n=600)
    assert verdicts(result) == [VIOLATED, NOT_FOUND, NOT_FOUND]
    assert "too many samples" in result["2.1"].consequence


def test_jacobovics_model_is_not_cleared_at_59_samples():
    assert [check(jacobovic, seed, n=59)["2.1"].verdict for seed in range(3)] == [TOO_FEW] * 3


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"kind": "binary"},
        {"kind": "binary", "covariate": True},
        {"kind": "binary", "paired": True},
        {"kind": "survival"},
    ],
    ids=str,
)
def test_each_design_is_cleared_or_caught_as_it_should_be(design):
    options = {"n": 200, "genes": 3000, "sigma": 0.15} | design
    assert verdicts(check(pilot, **options)) == [NOT_FOUND] * 3
    assert check(pilot, effects="laplace", **options)["2.1"].verdict == VIOLATED
    assert check(pilot, noise="modules", **options)["2.2"].verdict == VIOLATED


def test_the_noise_of_adjusted_cox_scores_is_measured():
    for seed in range(4):
        result = check(BENCHMARK["prognostic_covariate"], seed, n=100, genes=5000)
        assert result["2.2"].verdict == NOT_FOUND
        assert result["2.3"].statistic == pytest.approx(result.z.var() * 96, rel=0.06)
        assert "from gene to gene" not in result["2.3"].sentence


def test_correlated_noise_is_seldom_taken_for_non_gaussian_effects():
    options = {"n": 40, "genes": 1000, "sigma": 0, "noise": "modules"}
    found = [check(pilot, seed, **options)["2.1"].verdict for seed in range(30)]
    assert found.count(TOO_FEW) >= 27


def test_light_tails_are_caught():
    rng = np.random.default_rng(0)
    y = rng.standard_normal(100)
    x = rng.standard_normal((100, 2000)) + np.outer(y, rng.uniform(-0.5, 0.5, 2000))
    effects = gq.check_assumptions(gq.Study(x, y, scale="as-is"), rng=0)["2.1"]
    assert (effects.verdict, "too few" in effects.consequence) == (VIOLATED, True)


@pytest.mark.parametrize(("n", "size", "between"), [(60, 10, 0.7), (400, 50, 0.5), (100, 1, 0.0)])
def test_effective_genes_match_the_true_correlations(n, size, between):
    rng = np.random.default_rng(0)
    shared = np.repeat(rng.standard_normal((n, 2000 // size)), size, axis=1)
    x = np.sqrt(between) * shared + np.sqrt(1 - between) * rng.standard_normal((n, 2000))
    result = gq.check_assumptions(gq.Study(x, np.arange(n) % 2, scale="as-is"), rng=0)
    assert result.effective_genes == pytest.approx(2000 / (1 + (size - 1) * between**2), rel=0.12)


@pytest.mark.parametrize("ratio", [0.4, 2.5])
def test_unequal_variances_are_measured_and_not_taken_for_correlation(ratio):
    result = check(pilot, n=200, genes=2000, sigma=0, kind="binary", case_variance=ratio)
    assert verdicts(result)[1:] == [NOT_FOUND, VIOLATED]
    expected = gq.theory.unequal_spread_z_variance(ratio, 0.25)
    assert result["2.3"].statistic == pytest.approx(expected, rel=0.04)


def test_variances_that_differ_between_genes_are_caught():
    x, cases = np.random.default_rng(0).standard_normal((200, 1000)), np.arange(200) < 50
    x[cases] *= np.resize([0.65, 1.35], 1000)
    variance = gq.check_assumptions(gq.Study(x, cases, scale="as-is"), rng=0)["2.3"]
    assert (variance.verdict, "from gene to gene" in variance.sentence) == (VIOLATED, True)


@pytest.mark.parametrize("design", [{"n": 9}, {"n": 12, "kind": "binary", "paired": True}], ids=str)
def test_a_tiny_study_tells_nothing(design):
    assert verdicts(check(pilot, genes=300, **design)) == [TOO_FEW] * 3


@pytest.mark.parametrize("genes", [2, 300])
def test_degenerate_genes_leave_every_figure_finite(genes):
    rng = np.random.default_rng(0)
    y, age = np.arange(30) % 2, rng.standard_normal(30)
    x = np.column_stack([y, age, rng.poisson(0.05, (30, genes - 2))])
    study = gq.Study(x, y, scale="as-is", covariates=age[:, None])
    result = gq.check_assumptions(study, top=1, rng=0)
    assert len(json.loads(json.dumps(result.to_dict(), allow_nan=False))["checks"]) == 3
    for draw in (result.plot, result.plot_histogram, *(one.plot for one in result)):
        assert draw(Figure().subplots()).has_data()


def test_threads_do_not_change_the_result():
    study, results = pilot(np.random.default_rng(0), n=20, genes=45_000), []
    for workers in (1, 3):
        with joblib.parallel_config(n_jobs=workers):
            results.append(gq.check_assumptions(study, rng=1).to_dict())
    assert results[0] == results[1]


def test_real_genes_are_not_independent():
    result = gq.check_assumptions(gq.example_study(), rng=0)
    assert "2.2 Independent noise: violated." in str(result)
    assert result.effective_genes < 200
