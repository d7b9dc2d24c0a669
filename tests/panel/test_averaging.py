import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from sklearn.utils.estimator_checks import parametrize_with_checks

from genequorum import AveragedClassifier, InputError

SCHEMES = ["likelihood", "accuracy", "equal"]


@parametrize_with_checks([AveragedClassifier(), AveragedClassifier("equal", separated="limit")])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def sample(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(50) % 2
    return rng.standard_normal((50, 12)) + np.outer(y, np.linspace(0, 1.2, 12)), y


@pytest.mark.parametrize("scheme", SCHEMES)
def test_matches_an_average_of_statsmodels_fits(scheme):
    (x, y), (new, _) = sample(0), sample(1)
    fits = [sm.Logit(y, sm.add_constant(gene)).fit(disp=False) for gene in x.T]
    best = sorted(range(12), key=lambda gene: -fits[gene].llf)[:5]
    weights = {
        "likelihood": [np.exp(fits[gene].llf) for gene in best],
        "accuracy": [np.trace(fits[gene].pred_table()) for gene in best],
        "equal": [1] * 5,
    }[scheme]
    members = [fits[gene].predict(sm.add_constant(new[:, gene])) for gene in best]
    average = AveragedClassifier(scheme, n_models=5).fit(x, y)
    assert average.genes_.tolist() == best
    assert average.effective_number_ == pytest.approx(sum(weights) / max(weights))
    expected = np.average(members, axis=0, weights=weights)
    np.testing.assert_allclose(average.predict_proba(new)[:, 1], expected, atol=1e-6)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_error_curve_is_that_of_smaller_averages(scheme):
    (x, y), (new, truth) = sample(0), sample(1)
    names = np.array(["no", "yes"])
    average = AveragedClassifier(scheme, n_models=None).fit(x, names[y])
    curve = average.error_curve(new, names[truth])
    for size in (1, 4, 12):
        smaller = AveragedClassifier(scheme, n_models=size).fit(x, y)
        assert curve.loc[size, "errors"] == (smaller.predict(new) != truth).sum()
        squared = (smaller.predict_proba(new)[:, 1] - truth) ** 2
        assert curve.loc[size, "mse"] == pytest.approx(squared.mean())
    ax = average.plot_error_curve(new, names[truth], Figure().subplots())
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), curve["mse"])


def test_a_separating_gene_is_certain_only_on_request():
    x, y, new = np.arange(8.0)[:, None], np.arange(8) > 3, [[3.4], [3.6]]
    assert AveragedClassifier().fit(x, y).predict_proba(new)[:, 1] == pytest.approx(0.5, abs=0.05)
    assert AveragedClassifier(separated="limit").fit(x, y).predict_proba(new)[:, 1].tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize("option", [{"weights": "bic"}, {"n_models": 0}, {"separated": "drop"}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        AveragedClassifier(**option).fit(*sample(0))


def test_unknown_labels_are_refused():
    x, y = sample(0)
    with pytest.raises(InputError, match="one label per sample"):
        AveragedClassifier().fit(x, y).error_curve(x, y + 1)
