import numpy as np
import pytest
from scipy import special

from genequorum import InputError
from genequorum.ranking.lists import overlap
from genequorum.samples.gaussian import (
    effect_spread,
    gaussian_overlap,
    gaussian_required,
    overlap_moments,
)

both_measures = pytest.mark.parametrize("against", ["replicate", "truth"])


def simulated(effects, noise_sd, top, against, studies=1500):
    rng = np.random.default_rng(0)

    def study():
        return effects + noise_sd * rng.standard_normal(len(effects))

    truth = effects + 1e-9 * rng.random(len(effects))
    shares = [
        overlap(study(), truth if against == "truth" else study(), top) for _ in range(studies)
    ]
    return np.mean(shares), np.std(shares)


def normal_quantiles(count):
    return special.ndtri((np.arange(count) + 0.5) / count)


@pytest.mark.parametrize(
    ("against", "means", "sds"),
    [
        ("replicate", [0.087, 0.367, 0.639], [0.032, 0.045, 0.039]),
        ("truth", [0.217, 0.523, 0.740], [0.044, 0.045, 0.035]),
    ],
)
def test_known_values(against, means, sds):
    found = gaussian_overlap(0.1, [103, 503, 2003], 10_000, 70, against)
    np.testing.assert_allclose(found, [means, sds], atol=1e-3)


@both_measures
def test_gaussian_effects_match_simulation(against):
    expected = simulated(0.1 * normal_quantiles(3000), 300**-0.5, 60, against)
    assert gaussian_overlap(0.1, 303, 3000, 60, against) == pytest.approx(expected, abs=0.005)


@both_measures
@pytest.mark.parametrize("informative", [20, 60, 200])
def test_tied_effects_match_simulation(against, informative):
    weights = [informative, 3000 - informative]
    expected = simulated(np.repeat([-0.2, 0], weights), 0.07, 60, against)
    found = overlap_moments([-0.2, 0], weights, 0.07, 3000, 60, against)
    assert found == pytest.approx(expected, abs=0.005)


@both_measures
@pytest.mark.parametrize("n", [4, 1000, 10**6, 10**8])
def test_quadrature_matches_a_fine_grid(against, n):
    grid = np.linspace(0, 7, 70_001)[1:] - 5e-5
    weights = np.exp(-(grid**2) / 2)
    expected = overlap_moments(0.02 * grid, weights, (n - 3) ** -0.5, 20_000, 50, against)
    assert gaussian_overlap(0.02, n, 20_000, 50, against) == pytest.approx(expected, abs=1e-4)


@both_measures
def test_without_effects_the_overlap_is_hypergeometric(against):
    mean, sd = gaussian_overlap(0.0, [4, 10**8], 10_000, 100, against)
    np.testing.assert_allclose(mean, 0.01)
    np.testing.assert_allclose(sd, 0.99 / np.sqrt(9999), rtol=1e-3)
    assert gaussian_required(0.0, 10_000, 100, 0.5, against) is None


@both_measures
def test_effects_far_above_the_noise_are_all_found(against):
    found = overlap_moments([0, 0.5], [19_900, 100], 1e-4, 20_000, 100, against)
    assert found == pytest.approx((1, 0), abs=1e-6)


@both_measures
@pytest.mark.parametrize("assurance", [None, 0.9])
@pytest.mark.parametrize("sigma", [0.003, 0.1, 0.6])
def test_required_is_the_least_n_that_suffices(against, assurance, sigma):
    n = gaussian_required(sigma, 10_000, 70, 0.5, against, assurance)
    mean, sd = gaussian_overlap(sigma, [n - 1, n], 10_000, 70, against)
    short, enough = mean - (special.ndtri(assurance) if assurance else 0) * sd
    assert short < 0.5 <= enough


def test_spread_subtracts_the_noise_and_stops_at_zero():
    z = 0.5 * normal_quantiles(10_000)
    assert effect_spread(z, 0.09) == pytest.approx(0.4, abs=1e-3)
    assert effect_spread(z, 0.3) == 0


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="at least 4"):
        gaussian_overlap(0.1, [3, 100], 1000, 10, "truth")
    with pytest.raises(InputError, match="'replicate' or 'truth'"):
        gaussian_overlap(0.1, 100, 1000, 10, "true")
    with pytest.raises(InputError, match="assurance"):
        gaussian_required(0.1, 1000, 10, 0.5, "truth", 90)
