import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genequorum import InputError, theory

correlations = st.floats(-0.99, 0.99)
STUDIES, SAMPLES = 4000, 300


def matrix(rho1, rho2, between):
    return np.array([[1, between, rho1], [between, 1, rho2], [rho1, rho2, 1]])


def gaussian(triple, shape):
    normals = np.random.default_rng(0).standard_normal((*shape, 3))
    return normals @ np.linalg.cholesky(matrix(*triple)).T


def sample_correlations(studies):
    """Studies × genes, from studies × samples × (genes, then the outcome)."""
    centred = studies - studies.mean(axis=1, keepdims=True)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return np.einsum("sng,sn->sg", unit[..., :-1], unit[..., -1])


@given(correlations, correlations, correlations)
def test_possible_triples_have_no_negative_eigenvalue(rho1, rho2, between):
    least = np.linalg.eigvalsh(matrix(rho1, rho2, between))[0]
    assert abs(least) < 1e-9 or theory.is_possible(rho1, rho2, between) == (least > 0)


def test_sample_correlations_fill_the_possible_range():
    x = np.random.default_rng(0).standard_normal((500, 3, 4))
    places = []
    for (_, between, rho1), (*_, rho2), _ in map(np.corrcoef, x):
        low, high = theory.possible_range(rho1, rho2)
        places.append((between - low) / (high - low))
    assert 0 <= min(places) < 0.01
    assert 0.99 < max(places) <= 1


@given(correlations | st.just(0.0))
def test_every_fixed_correlation_rules_out_some_effects(between):
    assert np.linalg.eigvalsh(matrix(*theory.impossible_effects(between), between))[0] < 0


@pytest.mark.parametrize("triple", [(0.5, 0.6, 0.0), (0.3, -0.2, 0.6), (0.5, 0.9, 0.45)])
def test_gaussian_covariance_matches_simulation(triple):
    r = sample_correlations(gaussian(triple, (STUDIES, SAMPLES)))
    assert theory.gaussian_covariance(*triple) == pytest.approx(
        SAMPLES * np.cov(r.T)[0, 1], abs=0.04
    )
    found = np.corrcoef(np.arctanh(r).T)[0, 1]
    assert theory.gaussian_covariance(*triple, fisher=True) == pytest.approx(found, abs=0.04)


@pytest.mark.parametrize("fisher", [False, True])
def test_covariance_from_data_needs_no_gaussianity(fisher):
    studies = np.abs(gaussian((0.7, 0.6, 0.8), (STUDIES, SAMPLES))) * [1, 50, 3]
    r = sample_correlations(studies)
    expected = SAMPLES * np.cov((np.arctanh(r) if fisher else r).T)
    pooled = studies.reshape(-1, 3)
    found = theory.correlation_covariance(pooled[:, :2], pooled[:, 2], fisher=fisher)
    np.testing.assert_allclose(found, expected, rtol=0.08)


@given(correlations, correlations)
def test_independence_is_found_wherever_a_search_finds_it(rho1, rho2):
    grid = np.linspace(*theory.possible_range(rho1, rho2), 400)
    signs = np.sign([theory.gaussian_covariance(rho1, rho2, between) for between in grid])
    between = theory.independent_at(rho1, rho2)
    if between is None:
        assert abs(signs.sum()) == len(grid)
    else:
        assert theory.gaussian_covariance(rho1, rho2, between) == pytest.approx(0, abs=1e-12)


def test_estimates_are_uncorrelated_at_the_root():
    triple = (0.6, 0.6, theory.independent_at(0.6, 0.6))
    r = sample_correlations(gaussian(triple, (STUDIES, SAMPLES)))
    assert abs(np.corrcoef(r.T)[0, 1]) < 0.04 < abs(theory.gaussian_covariance(0.6, 0.6, 0))


def test_the_papers_counterexample():
    assert theory.independence_discriminant(0.5, 0.9) == pytest.approx(-0.00855)
    assert theory.independent_at(0.5, 0.9) is None


@pytest.mark.parametrize(("shift", "ratio", "prevalence"), [(2, 1, 0.1), (2, 1, 0.5), (0, 3, 0.2)])
def test_two_groups_break_the_variance_assumption(shift, ratio, prevalence):
    rng = np.random.default_rng(0)
    y = rng.random((STUDIES, SAMPLES)) < prevalence
    x = rng.standard_normal(y.shape) * np.where(y, ratio**0.5, 1) + shift * y
    r = sample_correlations(np.stack([x, y], axis=-1))
    if shift:
        expected = theory.binary_z_variance(r.mean(), prevalence)
    else:
        expected = theory.unequal_spread_z_variance(ratio, prevalence)
    assert SAMPLES * np.arctanh(r).var() == pytest.approx(expected, rel=0.07)
    assert abs(expected - 1) > 0.2


@pytest.mark.parametrize(("n", "found"), [(103, 4), (303, 9), (403, None)])
def test_correct_selection_matches_simulation(n, found):
    z = np.random.default_rng(0).standard_normal((STUDIES, 200)) / np.sqrt(n - 3)
    z[:, :10] += np.arctanh(0.2)
    listed = (np.argsort(-np.abs(z))[:, :10] < 10).sum(axis=1)
    chance = theory.correct_selection(n, genes=200, top=10, rho=0.2, found=found)
    assert 0.1 < chance == pytest.approx(np.mean(listed >= (found or 10)), abs=0.025)


def test_impossible_arguments_are_refused():
    with pytest.raises(InputError, match="must correlate between"):
        theory.gaussian_covariance(0.9, 0.9, 0)
    with pytest.raises(InputError, match="strictly between"):
        theory.possible_range(1.2, 0)
    with pytest.raises(InputError, match="at most 2,000"):
        theory.correlation_covariance(np.eye(3, 2001), [1, 2, 3])
    with pytest.raises(InputError, match="constant"):
        theory.correlation_covariance(np.ones((3, 2)), [1, 2, 3])
